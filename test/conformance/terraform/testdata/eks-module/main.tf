# Stands in for terraform-aws-modules/eks, which can't be fetched offline. It creates the node groups with the real
# provider, and treats their names, sizes, versions, releases and images as that module does. The cluster must exist.

terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "name" { type = string }
variable "kubernetes_version" { type = string }
variable "vpc_id" { type = string }
variable "subnet_ids" { type = list(string) }
variable "addons" { type = map(object({ before_compute = optional(bool) })) }

variable "eks_managed_node_groups" {
  type = map(object({
    instance_types                 = list(string)
    ami_type                       = optional(string, "AL2023_x86_64_STANDARD")
    capacity_type                  = optional(string, "ON_DEMAND")
    min_size                       = optional(number, 1)
    desired_size                   = optional(number, 1)
    max_size                       = optional(number, 3)
    kubernetes_version             = optional(string)
    use_latest_ami_release_version = optional(bool, true)
    tags                           = optional(map(string))
    ami_id                         = optional(string)
    enable_monitoring              = optional(bool, false)
    launch_template_version        = optional(string)
    launch_template_description    = optional(string, "A launch template")
  }))
}

data "aws_ssm_parameter" "latest" {
  for_each = { for name, group in var.eks_managed_node_groups : name => group if group.use_latest_ami_release_version }

  name = "/aws/service/eks/optimized-ami/${var.kubernetes_version}/amazon-linux-2023/x86_64/standard/recommended/release_version"
}

# The real module gives every group one.
resource "aws_launch_template" "this" {
  for_each = { for name, group in var.eks_managed_node_groups : name => group if group.ami_id != null }

  name_prefix            = "${each.key}-"
  description            = each.value.launch_template_description
  image_id               = each.value.ami_id
  update_default_version = true

  monitoring {
    enabled = each.value.enable_monitoring
  }
}

resource "aws_eks_node_group" "this" {
  for_each = var.eks_managed_node_groups

  cluster_name           = var.name
  node_group_name_prefix = "${each.key}-"
  node_role_arn          = "arn:aws:iam::123456789012:role/node"
  subnet_ids             = var.subnet_ids
  instance_types         = each.value.instance_types
  ami_type               = each.value.ami_id != null ? null : each.value.ami_type
  capacity_type          = each.value.capacity_type
  version                = each.value.ami_id != null ? null : each.value.kubernetes_version != null ? each.value.kubernetes_version : var.kubernetes_version
  release_version        = try(data.aws_ssm_parameter.latest[each.key].insecure_value, null)
  tags                   = each.value.tags

  scaling_config {
    min_size     = each.value.min_size
    desired_size = each.value.desired_size
    max_size     = each.value.max_size
  }

  dynamic "launch_template" {
    for_each = each.value.ami_id == null ? [] : [aws_launch_template.this[each.key]]

    content {
      id      = launch_template.value.id
      version = coalesce(each.value.launch_template_version, launch_template.value.default_version)
    }
  }

  update_config {
    max_unavailable_percentage = 33
  }

  lifecycle {
    create_before_destroy = true
    ignore_changes        = [scaling_config[0].desired_size]
  }
}

output "cluster_name" { value = var.name }

output "eks_managed_node_groups" {
  value = { for name, group in aws_eks_node_group.this : name => { node_group_arn = group.arn } }
}
