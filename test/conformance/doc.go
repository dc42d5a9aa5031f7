// Package conformance checks nodetend against tools that were written by others: the SAM CLI,
// the AWS CLI, OpenTofu, Lambda's emulator, an interpreter, an IAM evaluator and two emulators of
// AWS. Its tests have the build tag conformance; `make conformance` installs the tools and runs them.
package conformance
