locals {
  desired = var.desired == null ? var.min : tonumber(trimprefix(var.desired, "="))

  # The provider sends all three sizes when min or max differs from the group's, with the desired size that it read when it
  # planned. Given the group's own bounds, it sends nothing.
  sizes = local.live == null ? { min_size = var.min, max_size = var.max, desired_size = local.desired } : {
    min_size = local.live.min_size
    max_size = local.live.max_size

    # The EKS module reads this only when it creates a group. A replacement has the bounds above, so it must fit them.
    desired_size = min(max(coalesce(local.desired, 0), local.live.min_size), local.live.max_size)
  }

  # Any value but off counts, so that a misspelt one does not let Terraform start the upgrade.
  ignore_version = coalesce(var.ignore_version, try(lower(trimspace(var.settings["kubernetes"])), "off") != "off")

  # The EKS module turns null into the cluster's version, but passes "" on, which the provider takes as unset. The group's live
  # version would not do, because EKS creates a replacement only at the cluster's.
  # https://docs.aws.amazon.com/eks/latest/APIReference/API_CreateNodegroup.html
  version = local.ignore_version ? { kubernetes_version = "" } : {}

  template         = one(data.aws_launch_template.live)
  template_version = try(tonumber(local.group.launch_template[0].version), 0)

  # nodetend's versions never become the default, and Terraform's always do. So a group that is past the default is on one of
  # nodetend's, and stays there until Terraform has made a newer one.
  past_default = try(local.template_version > local.template.default_version, false)
  same_image   = try(local.template.image_id == local.group.release_version, false)

  image = merge(
    # EKS gives a custom AMI's id as the release. So any version that Terraform makes has the image that the nodes run.
    local.has_image ? { ami_id = local.group.release_version } : {},
    local.past_default ? { launch_template_version = tostring(local.template_version) } : {},

    # A change of the description alone would fail the apply, because the provider does not foresee the new default version.
    # But nodetend finds its versions by their descriptions, so one must not be copied to a version with another image.
    local.same_image ? { launch_template_description = local.template.description } : {},
  )
}

output "node_group" {
  description = "Arguments to merge into an entry of eks_managed_node_groups in terraform-aws-modules/eks."

  value = merge({ for name, size in local.sizes : name => size if size != null }, local.version, local.image, {
    # With no ami_release_version either, Terraform accepts whatever release the group runs.
    use_latest_ami_release_version = false

    # The group's real name gets a new suffix at each replacement.
    tags = { "nodetend:name" = var.name }
  })
}
