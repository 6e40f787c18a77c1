"""What DFSL, the metric methods and the official ProtoNet share."""
