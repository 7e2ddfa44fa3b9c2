"""What a folder or a bundle would make the client run. Nothing here runs any of it."""
