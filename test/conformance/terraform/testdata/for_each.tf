# One block for all groups, at the module's first path and with no wait_for.

locals {
  groups = toset(["web"])
}

module "nodetend" {
  source   = "./terraform/group"
  for_each = local.groups

  cluster = "prod"
  name    = each.key
  min     = 1
  max     = 10
}

module "eks" {
  source = "./eks"

  name               = "prod"
  kubernetes_version = "1.33"
  vpc_id             = "vpc-12345678"
  subnet_ids         = ["subnet-0123456789abcdefa"]
  addons             = {}

  eks_managed_node_groups = {
    for name in local.groups : name => merge({ instance_types = ["m7i.large"] }, module.nodetend[name].node_group)
  }
}
