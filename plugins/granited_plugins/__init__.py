"""The built-in plugins. They use only the public plugin API and load as any other would."""
