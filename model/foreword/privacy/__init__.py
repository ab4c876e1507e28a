"""The privacy policy: whether a path or a line may be read, learned, offered or sent."""
