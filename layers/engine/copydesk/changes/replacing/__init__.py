"""The parts of find and replace: what stays, where a replacement lands, and how it is spelled there."""
