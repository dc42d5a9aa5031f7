# The settings that the groups of one cluster, or of all clusters, have unless they give their own.

terraform {
  required_version = ">= 1.5"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.0"
    }
  }
}

resource "aws_ssm_parameter" "setting" {
  for_each = { for name, value in var.settings : name => value if value != null }

  name = join("/", compact([var.root, var.cluster, "_defaults", each.key]))
  type = "String"

  # Unlike value, this shows in a plan.
  insecure_value = each.value
}
