"""What a model can do. A tool reads the site, and returns an answer or the changes that it asks for."""
