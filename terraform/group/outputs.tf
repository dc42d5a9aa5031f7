output "node_group" {
  description = "Arguments to merge into an entry of eks_managed_node_groups in terraform-aws-modules/eks."
  value       = local.entries.first
}

# This does not depend on the strategy, since the second half may be the one that stays when a pair goes back to one group.
output "second_node_group" {
  description = "The same for a second entry, which makes the group a pair. It is created with no nodes."
  value       = local.entries.second
}
