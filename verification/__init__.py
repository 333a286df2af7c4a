"""What has been checked."""
