# What eks_override.tf refers to. An override file can't declare anything new.

data "aws_vpc" "default" {
  default = true
}

locals {
  # The simulator can't delete a launch template, so only the tests of images have any.
  no_template = { create_launch_template = false, use_custom_launch_template = false }
}
