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

  lifecycle {
    precondition {
      condition     = var.min <= var.max
      error_message = "min (${var.min}) is above max (${var.max})."
    }
  }
}
