output "node_group" {
  description = "Arguments to merge into an entry of eks_managed_node_groups in terraform-aws-modules/eks."

  value = {
    min_size = var.min
    max_size = var.max

    # That module reads this only when it creates the group.
    desired_size = var.desired == null ? var.min : tonumber(trimprefix(var.desired, "="))

    # With no ami_release_version either, Terraform accepts whatever release the group runs.
    use_latest_ami_release_version = false

    # The group's real name gets a new suffix at each replacement.
    tags = { "nodetend:name" = var.name }
  }

  # If EKS refuses Terraform's own size call, nodetend already has the edit.
  depends_on = [aws_ssm_parameter.setting]
}
