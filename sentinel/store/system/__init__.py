"""System alerts: what tells people that Sentinel itself cannot see, deliver or store."""
