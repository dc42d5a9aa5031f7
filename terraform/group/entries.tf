# What each half's entry in the EKS module must say, so that Terraform has nothing to put back.

locals {
  desired = var.desired == null ? var.min : tonumber(trimprefix(var.desired, "="))

  configured_sizes = { min_size = var.min, max_size = var.max, desired_size = local.desired }
  standby_sizes    = { min_size = 0, max_size = try(values(local.live)[0].max_size, var.max), desired_size = 0 }
  new_sizes = {
    first  = local.has_nodes.second ? local.standby_sizes : local.configured_sizes
    second = local.standby_sizes
  }

  # The provider sends all three sizes when min or max differs from the group's, with the desired size that it read when it
  # planned. Given the group's own bounds, it sends nothing.
  live_sizes = {
    for half, live in local.live : half => {
      min_size = live.min_size
      max_size = live.max_size

      # The EKS module reads this only when it creates a group. A replacement has the bounds above, so it must fit them.
      desired_size = local.is_pair ? live.desired_size : min(max(coalesce(local.desired, 0), live.min_size), live.max_size)
    }
  }
  sizes = merge(local.new_sizes, local.live_sizes)

  # Terraform replaces a group to change these, and EKS drains all of a deleted group's nodes at once. So a half keeps them until it
  # is empty. https://github.com/aws/containers-roadmap/issues/1636
  machines = {
    for half, group in local.groups : half => merge(
      # With a custom AMI, the entry's ami_type only chooses the user data.
      group.ami_type == "CUSTOM" ? {} : { ami_type = group.ami_type },
      try(length(group.instance_types), 0) == 0 ? {} : { instance_types = group.instance_types },
    ) if local.is_pair && local.has_nodes[half]
  }

  # Any value but off counts, so that a misspelt one does not let Terraform start the upgrade.
  ignore_version = coalesce(var.ignore_version, try(lower(trimspace(var.settings["kubernetes"])), "off") != "off")

  # The EKS module turns null into the cluster's version, but passes "" on, which the provider takes as unset. The group's live
  # version would not do, because EKS creates a replacement only at the cluster's.
  # https://docs.aws.amazon.com/eks/latest/APIReference/API_CreateNodegroup.html
  version = local.ignore_version ? { kubernetes_version = "" } : {}

  templates         = data.aws_launch_template.live
  template_versions = { for half, group in local.with_image : half => try(tonumber(group.launch_template[0].version), 0) }

  live_images = {
    for half, group in local.with_image : half => merge(
      # EKS gives a custom AMI's id as the release. So any version that Terraform makes has the image that the nodes run.
      { ami_id = group.release_version },

      # nodetend's versions never become the default, and Terraform's always do. So a group that is past the default is on one of
      # nodetend's, and stays there until Terraform has made a newer one.
      local.template_versions[half] > local.templates[half].default_version ? {
        launch_template_version = tostring(local.template_versions[half])
      } : {},

      # A change of the description alone would fail the apply, because the provider does not foresee the new default version.
      # But nodetend finds its versions by their descriptions, so one must not be copied to a version with another image.
      local.templates[half].image_id == group.release_version ? { launch_template_description = local.templates[half].description } : {},
    )
  }

  # The entry's own ami_id may be years old, so a new half starts with the image that the other runs.
  new_images = {
    for half, group in local.with_image : local.other[half] => { ami_id = group.release_version } if !local.is_pair
  }
  images = merge(local.new_images, local.live_images)

  entries = {
    for half, tags in local.tags : half => merge(
      { for name, size in local.sizes[half] : name => size if size != null },
      try(local.machines[half], {}),
      local.version,
      try(local.images[half], {}),
      {
        # With no ami_release_version either, Terraform accepts whatever release the group runs.
        use_latest_ami_release_version = false

        # The group's real name gets a new suffix at each replacement.
        tags = tags
      },
    )
  }
}
