package eks

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/ec2"
)

// Family is a set of AMI types whose releases are written alike.
type Family string

// The families.
const (
	AmazonLinux  Family = "Amazon Linux" // 1.33.8-20260304
	Bottlerocket Family = "Bottlerocket" // 1.19.2-29cc92cc: the OS's version, not Kubernetes's
	Windows      Family = "Windows"      // 1.31-2024.10.08
	Custom       Family = "custom"       // an AMI id
)

// releaseFormats capture the Kubernetes version, where a release names one.
var releaseFormats = map[Family]*regexp.Regexp{
	AmazonLinux:  regexp.MustCompile(`^(\d+\.\d+)\.\d+-\d{8}$`),
	Bottlerocket: regexp.MustCompile(`^()\d+\.\d+\.\d+-[0-9a-f]{8}$`),
	Windows:      regexp.MustCompile(`^(\d+\.\d+)-\d{4}\.\d{2}\.\d{2}$`),
	Custom:       regexp.MustCompile(`^()ami-[0-9a-f]{8,17}$`),
}

// AMIType is a value of a node group's amiType.
type AMIType struct {
	Name   string
	Family Family
	path   string // of the public parameter, with %s for the Kubernetes version
}

// AMITypes lists every amiType that EKS has.
var AMITypes = []AMIType{
	amazonLinux("AL2_x86_64", "amazon-linux-2"),
	amazonLinux("AL2_x86_64_GPU", "amazon-linux-2-gpu"),
	amazonLinux("AL2_ARM_64", "amazon-linux-2-arm64"),
	amazonLinux("AL2023_x86_64_STANDARD", "amazon-linux-2023/x86_64/standard"),
	amazonLinux("AL2023_ARM_64_STANDARD", "amazon-linux-2023/arm64/standard"),
	amazonLinux("AL2023_x86_64_NVIDIA", "amazon-linux-2023/x86_64/nvidia"),
	amazonLinux("AL2023_ARM_64_NVIDIA", "amazon-linux-2023/arm64/nvidia"),
	amazonLinux("AL2023_x86_64_NEURON", "amazon-linux-2023/x86_64/neuron"),
	bottlerocket("BOTTLEROCKET_x86_64", "/x86_64"),
	bottlerocket("BOTTLEROCKET_ARM_64", "/arm64"),
	bottlerocket("BOTTLEROCKET_x86_64_NVIDIA", "-nvidia/x86_64"),
	bottlerocket("BOTTLEROCKET_ARM_64_NVIDIA", "-nvidia/arm64"),
	bottlerocket("BOTTLEROCKET_x86_64_FIPS", "-fips/x86_64"),
	bottlerocket("BOTTLEROCKET_ARM_64_FIPS", "-fips/arm64"),
	bottlerocket("BOTTLEROCKET_x86_64_NVIDIA_FIPS", "-nvidia-fips/x86_64"),
	bottlerocket("BOTTLEROCKET_ARM_64_NVIDIA_FIPS", "-nvidia-fips/arm64"),
	windows("WINDOWS_CORE_2019_x86_64", "2019-English-Core"),
	windows("WINDOWS_FULL_2019_x86_64", "2019-English-Full"),
	windows("WINDOWS_CORE_2022_x86_64", "2022-English-Core"),
	windows("WINDOWS_FULL_2022_x86_64", "2022-English-Full"),
	windows("WINDOWS_CORE_2025_x86_64", "2025-English-Core"),
	windows("WINDOWS_FULL_2025_x86_64", "2025-English-Full"),
	{Name: "CUSTOM", Family: Custom},
}

func amazonLinux(name, variant string) AMIType {
	return AMIType{name, AmazonLinux, "/aws/service/eks/optimized-ami/%s/" + variant + "/recommended/release_version"}
}

func bottlerocket(name, variant string) AMIType {
	return AMIType{name, Bottlerocket, "/aws/service/bottlerocket/aws-k8s-%s" + variant + "/latest/image_version"}
}

func windows(name, edition string) AMIType {
	return AMIType{name, Windows, "/aws/service/ami-windows-latest/Windows_Server-" + edition + "-EKS_Optimized-%s"}
}

// FindAMIType returns the AMI type of that name.
func FindAMIType(name string) (AMIType, bool) {
	at := slices.IndexFunc(AMITypes, func(t AMIType) bool { return t.Name == name })
	if at < 0 {
		return AMIType{}, false
	}
	return AMITypes[at], true
}

// Architecture returns what the type's images run on, or "" for a custom AMI.
func (t AMIType) Architecture() string {
	switch {
	case t.Family == Custom:
		return ""
	case strings.Contains(t.Name, "ARM_64"):
		return ec2.ARM
	default:
		return ec2.X86
	}
}

// CheckVersion returns EKS's refusal of a Kubernetes version for which the type has no images.
func (t AMIType) CheckVersion(kubernetes string) error {
	const lastOfAL2 = "1.32"
	if strings.HasPrefix(t.Name, "AL2_") && Newer(kubernetes, lastOfAL2) {
		return invalidParameter("AMI Type %s is only supported for kubernetes versions %s or earlier", t.Name, lastOfAL2)
	}
	return nil
}

// VersionOf returns the Kubernetes version that a release names, or "" if it names none.
func (t AMIType) VersionOf(release string) string {
	if match := releaseFormats[t.Family].FindStringSubmatch(release); match != nil {
		return match[1]
	}
	return ""
}

// Parameter returns the name of the public SSM parameter that points at the
// latest release. A custom AMI has none, and gets "".
func (t AMIType) Parameter(kubernetes string) string {
	if t.Family == Custom {
		return ""
	}
	return fmt.Sprintf(t.path, kubernetes)
}

// ParameterValue returns what the public parameter holds while it points at
// release: the release itself, or for Windows a JSON document.
func (t AMIType) ParameterValue(release string) string {
	if t.Family != Windows {
		return release
	}
	image := fnv.New64a()
	_, _ = image.Write([]byte(t.Name + release))   // a hash never fails to write
	document, _ := json.Marshal(map[string]string{ // nor do strings fail to encode
		"image_id":        fmt.Sprintf("ami-0%016x", image.Sum64()),
		"image_name":      fmt.Sprintf(t.path[strings.LastIndex(t.path, "/")+1:], release),
		"release_version": release,
	})
	return string(document)
}

// SampleRelease returns a well-formed release of January 2026.
func (t AMIType) SampleRelease(kubernetes string) string {
	switch t.Family {
	case AmazonLinux:
		return kubernetes + ".8-20260115"
	case Bottlerocket:
		return "1.52.0-b7ac6e1a"
	case Windows:
		return kubernetes + "-2026.01.15"
	default:
		return "ami-0a1b2c3d4e5f60718"
	}
}

// CheckRelease returns EKS's refusal of a release that is malformed, or made
// for another Kubernetes version.
func (t AMIType) CheckRelease(kubernetes, release string) error {
	match := releaseFormats[t.Family].FindStringSubmatch(release)
	switch {
	case match == nil:
		return invalidParameter("Requested Nodegroup release version %s is invalid.", release)
	case match[1] != "" && match[1] != kubernetes:
		return invalidParameter("Requested release version %s is not valid for kubernetes version %s", release, kubernetes)
	}
	return nil
}
