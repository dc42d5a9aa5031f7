package handler

import (
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/smithy-go"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// timeouts let a call that can't connect use all its attempts before Lambda ends the function, so that the cause is reported.
// The handshake gets longer than the dial, because a small function is slow to load the root certificates.
var timeouts = cloud.Timeouts{Dial: 3 * time.Second, Handshake: 6 * time.Second, Attempt: 12 * time.Second}

// loadConfig returns the configuration that all of a function's clients share. Lambda gives it all in the environment.
// The SDK's default chain would also link its ways to sign in, which no function uses.
func loadConfig() (aws.Config, error) {
	env, err := config.NewEnvConfig()
	return aws.Config{
		Region: env.Region, Credentials: credentials.StaticCredentialsProvider{Value: env.Credentials},
		BaseEndpoint: cloud.Optional(env.BaseEndpoint), ConfigSources: []any{env}, HTTPClient: timeouts.Client(),
	}, err
}

// A function in a VPC has no public address, so even a public subnet gives it no route.
// https://docs.aws.amazon.com/lambda/latest/dg/configuration-vpc-internet.html
// DynamoDB's interface endpoint has no private DNS, so the SDK would not use it.
// https://docs.aws.amazon.com/amazondynamodb/latest/developerguide/privatelink-interface-endpoints.html
const addRoute = "in a VPC, the drain function needs a NAT gateway, or VPC endpoints (a gateway endpoint for DynamoDB, " +
	"and interface endpoints for Auto Scaling and EKS), and security groups that allow port 443"

// NoRoute returns a refusal with the remedy if a function in the user's VPC could not connect to AWS. The SDK has already
// retried, and only a person can add a route. Outside a VPC the network is Lambda's own, so the error is left to be retried.
func (rt Runtime) NoRoute(err error) (machine.Outcome, bool) {
	call, ok := errors.AsType[*smithy.OperationError](err)
	cause := cloud.NoConnection(err)
	if !ok || cause == nil || rt.Getenv("NODETEND_IN_VPC") != "true" {
		return machine.Outcome{}, false
	}
	return machine.Outcome{
		Result: machine.Refused, Message: fmt.Sprintf("no connection to the %s API (%v); %s", call.ServiceID, cause, addRoute),
	}, true
}
