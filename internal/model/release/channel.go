package release

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/nodetend/nodetend/internal/model/group"
)

// Custom is the AMI type of a group whose launch template names its image.
const Custom = "CUSTOM"

// Channel is one stream of releases: an AMI type for one Kubernetes version.
type Channel struct {
	AMIType    string `json:"amiType"`
	Kubernetes string `json:"kubernetes"`
	// Source and Architecture are set for a custom AMI that has an image-source.
	Source       Source `json:"source,omitempty"`
	Architecture string `json:"architecture,omitempty"`
}

// ChannelOf is the channel that a node group takes its releases from.
func ChannelOf(nodegroup group.Nodegroup) Channel {
	c := Channel{AMIType: nodegroup.AMIType, Kubernetes: nodegroup.Kubernetes}
	if c.AMIType == Custom && nodegroup.ImageSource != "" {
		c.Source, c.Architecture = Source(nodegroup.ImageSource), nodegroup.Architecture
	}
	return c
}

// On is the same channel for another Kubernetes version.
func (c Channel) On(kubernetes string) Channel {
	c.Kubernetes = kubernetes
	return c
}

// Publishes reports whether nodetend knows where the channel's releases appear.
func (c Channel) Publishes() bool { return c.Source != "" || sources[c.AMIType].family != "" }

// Place is where the channel's own images are published.
func (c Channel) Place() Source { return c.Source.For(c.Kubernetes, c.Architecture) }

func (c Channel) String() string {
	if c.Source != "" {
		return fmt.Sprintf("%s/%s/%s/%s", c.AMIType, c.Kubernetes, c.Architecture, c.Source)
	}
	return c.AMIType + "/" + c.Kubernetes
}

// Compare orders by AMI type, then by version.
func (c Channel) Compare(other Channel) int { return strings.Compare(c.String(), other.String()) }

type source struct {
	family    Family
	parameter string // %s is the Kubernetes version
}

func amazonLinux(variant string) source {
	return source{AmazonLinux, "/aws/service/eks/optimized-ami/%s/" + variant + "/recommended/release_version"}
}

func bottlerocket(variant string) source {
	return source{Bottlerocket, "/aws/service/bottlerocket/aws-k8s-%s" + variant + "/latest/image_version"}
}

func windows(edition string) source {
	return source{Windows, "/aws/service/ami-windows-latest/Windows_Server-" + edition + "-EKS_Optimized-%s"}
}

var sources = map[string]source{
	"AL2_x86_64":                      amazonLinux("amazon-linux-2"),
	"AL2_x86_64_GPU":                  amazonLinux("amazon-linux-2-gpu"),
	"AL2_ARM_64":                      amazonLinux("amazon-linux-2-arm64"),
	"AL2023_x86_64_STANDARD":          amazonLinux("amazon-linux-2023/x86_64/standard"),
	"AL2023_ARM_64_STANDARD":          amazonLinux("amazon-linux-2023/arm64/standard"),
	"AL2023_x86_64_NVIDIA":            amazonLinux("amazon-linux-2023/x86_64/nvidia"),
	"AL2023_ARM_64_NVIDIA":            amazonLinux("amazon-linux-2023/arm64/nvidia"),
	"AL2023_x86_64_NEURON":            amazonLinux("amazon-linux-2023/x86_64/neuron"),
	"BOTTLEROCKET_x86_64":             bottlerocket("/x86_64"),
	"BOTTLEROCKET_ARM_64":             bottlerocket("/arm64"),
	"BOTTLEROCKET_x86_64_NVIDIA":      bottlerocket("-nvidia/x86_64"),
	"BOTTLEROCKET_ARM_64_NVIDIA":      bottlerocket("-nvidia/arm64"),
	"BOTTLEROCKET_x86_64_FIPS":        bottlerocket("-fips/x86_64"),
	"BOTTLEROCKET_ARM_64_FIPS":        bottlerocket("-fips/arm64"),
	"BOTTLEROCKET_x86_64_NVIDIA_FIPS": bottlerocket("-nvidia-fips/x86_64"),
	"BOTTLEROCKET_ARM_64_NVIDIA_FIPS": bottlerocket("-nvidia-fips/arm64"),
	"WINDOWS_CORE_2019_x86_64":        windows("2019-English-Core"),
	"WINDOWS_FULL_2019_x86_64":        windows("2019-English-Full"),
	"WINDOWS_CORE_2022_x86_64":        windows("2022-English-Core"),
	"WINDOWS_FULL_2022_x86_64":        windows("2022-English-Full"),
	"WINDOWS_CORE_2025_x86_64":        windows("2025-English-Core"),
	"WINDOWS_FULL_2025_x86_64":        windows("2025-English-Full"),
}

// Family is empty for a type that nodetend does not know.
func (c Channel) Family() Family {
	if c.AMIType == Custom {
		return OwnImages
	}
	return sources[c.AMIType].family
}

// Parameter is the public parameter that points at the recommended release.
// It is empty for a custom AMI, and where Family is.
func (c Channel) Parameter() string {
	return strings.Replace(sources[c.AMIType].parameter, "%s", c.Kubernetes, 1)
}

// LastOfAL2 is the last Kubernetes version that has Amazon Linux 2 images.
// https://docs.aws.amazon.com/eks/latest/userguide/eks-ami-deprecation-faqs.html
const LastOfAL2 = "1.32"

// EndOfLife reports whether AWS has stopped publishing this AMI type.
func (c Channel) EndOfLife() bool { return strings.HasPrefix(c.AMIType, "AL2_") }

// Read takes the release out of the public parameter's value.
func (c Channel) Read(value string) (string, error) {
	release := value
	if c.Family() == Windows {
		var image struct {
			Release string `json:"release_version"`
		}
		if err := json.Unmarshal([]byte(value), &image); err != nil {
			return "", fmt.Errorf("reading %s: %w", c.Parameter(), err)
		}
		release = image.Release
	}
	if !c.Family().Serves(release, c.Kubernetes) {
		return "", fmt.Errorf("%s names %q, which is not a release of %s", c.Parameter(), release, c)
	}
	return release, nil
}
