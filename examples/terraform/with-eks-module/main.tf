# A cluster from terraform-aws-modules/eks whose node groups nodetend looks after.
# docs/terraform.md explains the order in which to apply a change of size.

terraform {
  required_version = ">= 1.5.7"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

locals {
  # The one place for each group's values.
  groups = {
    web = {
      instance_types = ["m7i.large"]
      min            = 3
      max            = 50
      settings       = { release = "latest", min-age = "3d", window = "Sat 02:00-06:00" }
    }
    batch = {
      instance_types = ["c7i.xlarge"]
      min            = 0
      desired        = 4
      max            = 20
      settings       = { release = "latest" }
    }
  }
}

module "nodetend" {
  source   = "../group"
  for_each = local.groups

  cluster  = var.cluster
  name     = each.key
  min      = each.value.min
  desired  = try(each.value.desired, null)
  max      = each.value.max
  settings = each.value.settings
}

module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "~> 21.0"

  name               = var.cluster
  kubernetes_version = "1.33"
  vpc_id             = var.vpc_id
  subnet_ids         = var.subnet_ids

  addons = {
    coredns    = {}
    kube-proxy = {}
    vpc-cni    = { before_compute = true }
  }

  eks_managed_node_groups = {
    for name, group in local.groups :
    name => merge({ instance_types = group.instance_types }, module.nodetend[name].node_group)
  }
}
