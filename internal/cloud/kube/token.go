package kube

import (
	"context"
	"encoding/base64"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// Token proves the caller's IAM identity to one EKS cluster, for 15 minutes. It is a
// signed GetCallerIdentity request that the cluster sends on; making it calls nothing.
func Token(ctx context.Context, cfg aws.Config, cluster string) (string, error) {
	signer := sts.NewPresignClient(sts.NewFromConfig(cfg, sts.WithAPIOptions(
		smithyhttp.SetHeaderValue("x-k8s-aws-id", cluster),
		// EKS requires the parameter, and goes by the signing time alone.
		smithyhttp.SetHeaderValue("X-Amz-Expires", "60"),
	)))
	request, err := signer.PresignGetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "", fmt.Errorf("signing a token for the cluster %s: %w", cluster, err)
	}
	return "k8s-aws-v1." + base64.RawURLEncoding.EncodeToString([]byte(request.URL)), nil
}
