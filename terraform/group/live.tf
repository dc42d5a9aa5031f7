# Finds the node group, if it exists. Describing a cluster or a group that is missing fails the plan, so each is listed first.

data "aws_eks_clusters" "all" {
  count = var.live_sizes ? 1 : 0
}

data "aws_eks_node_groups" "all" {
  count = var.live_sizes ? (contains(data.aws_eks_clusters.all[0].names, var.cluster) ? 1 : 0) : 0

  cluster_name = var.cluster
}

# Any group of the cluster may have the nodetend:name tag, and a list does not show tags.
data "aws_eks_node_group" "all" {
  for_each = toset(flatten(data.aws_eks_node_groups.all[*].names))

  cluster_name    = var.cluster
  node_group_name = each.key
}

locals {
  # Terraform replaces a group whose creation failed, and the new one should get the configured sizes.
  named = [
    for name, group in data.aws_eks_node_group.all : group
    if try(group.tags["nodetend:name"], name) == var.name && !contains(["CREATE_FAILED", "DELETING"], group.status)
  ]

  # A replacement that was interrupted leaves two groups. Their names end in a timestamp, so the last is the one in use.
  group = try(reverse(local.named)[0], null)
  live  = try(local.group.scaling_config[0], null)

  ignore_image = coalesce(var.ignore_image, length(setintersection(keys(var.settings), ["image", "image-source"])) > 0)
  has_image    = local.ignore_image && try(local.group.ami_type, "") == "CUSTOM"
}

# This describes the template's latest version, which is also the one that the provider compares with its configuration.
data "aws_launch_template" "live" {
  count = local.has_image ? 1 : 0

  id = local.group.launch_template[0].id
}
