"""The work on recorded footage, in processes that yield to live cameras."""
