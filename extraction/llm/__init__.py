"""The gateway to a language model. Importing this does not import litellm."""
