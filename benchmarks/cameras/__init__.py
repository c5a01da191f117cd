"""How many live cameras `sentinel serve` holds, and how promptly it alerts."""
