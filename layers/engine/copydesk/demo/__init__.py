"""The sample site and its tour, which `copydesk dev` shows before anything is set up."""
