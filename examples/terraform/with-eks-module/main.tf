# A cluster from terraform-aws-modules/eks whose node groups nodetend looks after.
# To resize a group, edit its min, desired or max and apply once. See docs/terraform.md.

terraform {
  required_version = ">= 1.5.7"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

module "defaults" {
  source = "../../../terraform/defaults"

  cluster  = var.cluster
  settings = { release = "latest" }

  depends_on = [module.eks]
}

# Each group has a block of its own. With for_each, wait_for would make a cycle.
module "web" {
  source = "../../../terraform/group"

  cluster  = var.cluster
  name     = "web"
  min      = 3
  max      = 50
  settings = { min-age = "3d", window = "Sat 02:00-06:00" }
  wait_for = module.eks.eks_managed_node_groups["web"].node_group_arn
}

module "batch" {
  source = "../../../terraform/group"

  cluster  = var.cluster
  name     = "batch"
  min      = 0
  desired  = 4
  max      = 20
  wait_for = module.eks.eks_managed_node_groups["batch"].node_group_arn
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
    web   = merge({ instance_types = ["m7i.large"] }, module.web.node_group)
    batch = merge({ instance_types = ["c7i.xlarge"] }, module.batch.node_group)
  }
}
