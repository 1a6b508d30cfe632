"""What changed files, records and appointments add to a business."""
