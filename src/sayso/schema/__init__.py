"""What a business has and does: dimensions, relationships, outcomes and procedures, validated."""
