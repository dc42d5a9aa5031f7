# Finds the node group, or each half of a pair. Describing a cluster or a group that is missing fails the plan, so each is listed first.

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

  # A single group is the first half, which has no tag to say so. The EKS module copies an entry's tags into its launch template,
  # so a further tag would make Terraform replace the nodes of a group that becomes half of a pair.
  tags = {
    first  = { "nodetend:name" = var.name }
    second = { "nodetend:name" = var.name, "nodetend:half" = "second" }
  }
  other = { first = "second", second = "first" }

  candidates = { for group in local.named : try(group.tags["nodetend:half"], "") == "second" ? "second" : "first" => group... }

  # A replacement that was interrupted leaves two groups. Their names end in a timestamp, so the last is the newer.
  groups = { for half, groups in local.candidates : half => reverse(groups)[0] }
  live   = { for half, group in local.groups : half => group.scaling_config[0] }

  is_pair   = length(local.groups) == 2
  has_nodes = { for half in keys(local.other) : half => try(local.live[half].desired_size > 0, false) }

  ignore_image = coalesce(var.ignore_image, length(setintersection(keys(var.settings), ["image", "image-source"])) > 0)
  with_image   = { for half, group in local.groups : half => group if local.ignore_image && group.ami_type == "CUSTOM" }
}

# This describes the template's latest version, which is also the one that the provider compares with its configuration.
data "aws_launch_template" "live" {
  for_each = { for half, group in local.with_image : half => group.launch_template[0].id }

  id = each.value
}
