"""One use case a file. An action is given its collaborators, returns a result and never prints."""
