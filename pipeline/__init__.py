"""The Beam pipeline that turns articles into mentions."""
