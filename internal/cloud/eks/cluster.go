package eks

import (
	"context"
	"encoding/base64"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

// Cluster is a control plane, and the way in to its Kubernetes API.
type Cluster struct {
	Version  string
	Status   string
	Endpoint string
	// CA is the PEM certificate of the endpoint's certificate authority.
	CA []byte
	// Private says that the endpoint answers only inside the cluster's VPC.
	Private bool
	// ConfigMapOnly says that the cluster takes no access entries.
	ConfigMapOnly bool
}

// Cluster describes a cluster. Its Endpoint is empty if there is none, or none yet.
func (c *Client) Cluster(ctx context.Context, name string) (Cluster, error) {
	out, err := c.api.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
	if absent(err) {
		return Cluster{}, nil
	} else if err != nil {
		return Cluster{}, fmt.Errorf("describing the cluster %s: %w", name, err)
	}
	vpc, access := out.Cluster.ResourcesVpcConfig, out.Cluster.AccessConfig
	cluster := Cluster{
		Version:       aws.ToString(out.Cluster.Version),
		Status:        string(out.Cluster.Status),
		Endpoint:      aws.ToString(out.Cluster.Endpoint),
		Private:       vpc != nil && !vpc.EndpointPublicAccess,
		ConfigMapOnly: access != nil && access.AuthenticationMode == types.AuthenticationModeConfigMap,
	}
	if authority := out.Cluster.CertificateAuthority; authority != nil {
		if cluster.CA, err = base64.StdEncoding.DecodeString(aws.ToString(authority.Data)); err != nil {
			return Cluster{}, fmt.Errorf("reading the certificate of the cluster %s: %w", name, err)
		}
	}
	return cluster, nil
}
