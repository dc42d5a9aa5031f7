# Uses the modules with no EKS module, on groups that exist and on groups that do not.

terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "released" {
  source = "./terraform/group"

  cluster  = "staging"
  name     = "web"
  min      = 3
  desired  = "=7"
  max      = 10
  settings = { drift = "revert" }
  root     = "/nodetend"
}

module "unbounded" {
  source = "./terraform/group"

  cluster = "staging"
  name    = "batch"
  desired = 4
}

# The next three write outside the stack's root, so that nodetend does not see them.
module "no_cluster" {
  source = "./terraform/group"

  cluster  = "absent"
  name     = "web"
  min      = 2
  max      = 8
  settings = { kubernetes = "clsuter" }
  root     = "/elsewhere"
}

module "no_group" {
  source = "./terraform/group"

  cluster  = "staging"
  name     = "we"
  max      = 8
  settings = { kubernetes = "Off" }
  root     = "/elsewhere"
}

resource "terraform_data" "pending" {}

module "deferred" {
  source = "./terraform/group"

  cluster    = "staging"
  name       = "web"
  min        = 4
  max        = 9
  root       = "/elsewhere"
  live_sizes = false

  settings       = { kubernetes = "cluster" }
  ignore_version = false

  depends_on = [terraform_data.pending]
}

module "fleet" {
  source = "./terraform/defaults"

  settings = { min-age = "3d" }
}

module "cluster" {
  source = "./terraform/defaults"

  cluster  = "staging"
  settings = { soak = "2h" }
}

locals {
  groups = {
    released   = module.released.node_group
    unbounded  = module.unbounded.node_group
    no_cluster = module.no_cluster.node_group
    no_group   = module.no_group.node_group
    deferred   = module.deferred.node_group
  }
}

output "sizes" {
  value = {
    for name, group in local.groups : name => join("/", [for size in ["min_size", "desired_size", "max_size"] : try(group[size], "-")])
  }
}

# Even a null would replace the entry's own kubernetes_version in a merge.
output "with_version" {
  value = join(" ", [for name, group in local.groups : name if contains(keys(group), "kubernetes_version")])
}
