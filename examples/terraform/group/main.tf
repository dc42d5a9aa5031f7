# One node group's settings, as parameters for nodetend.

terraform {
  required_version = ">= 1.5"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.0"
    }
  }
}

locals {
  settings = merge(var.settings, { min = var.min, max = var.max, desired = var.desired })
}

resource "aws_ssm_parameter" "setting" {
  for_each = { for name, value in local.settings : name => value if value != null }

  name = "${var.root}/${var.cluster}/${var.name}/${each.key}"
  type = "String"

  # Unlike value, this shows in a plan.
  insecure_value = each.value

  # nodetend rejects the settings of a group that does not exist yet.
  depends_on = [var.wait_for]

  lifecycle {
    precondition {
      condition     = coalesce(var.min, 0) <= coalesce(var.max, var.min, 0)
      error_message = format("min (%v) is above max (%v).", var.min, var.max)
    }
  }
}
