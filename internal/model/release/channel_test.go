package release

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

// publicParameters are written out in full, as AWS lists them, for Kubernetes 1.33.
var publicParameters = map[string]string{
	"AL2_x86_64":                      "/aws/service/eks/optimized-ami/1.33/amazon-linux-2/recommended/release_version",
	"AL2_x86_64_GPU":                  "/aws/service/eks/optimized-ami/1.33/amazon-linux-2-gpu/recommended/release_version",
	"AL2_ARM_64":                      "/aws/service/eks/optimized-ami/1.33/amazon-linux-2-arm64/recommended/release_version",
	"AL2023_x86_64_STANDARD":          "/aws/service/eks/optimized-ami/1.33/amazon-linux-2023/x86_64/standard/recommended/release_version",
	"AL2023_ARM_64_STANDARD":          "/aws/service/eks/optimized-ami/1.33/amazon-linux-2023/arm64/standard/recommended/release_version",
	"AL2023_x86_64_NVIDIA":            "/aws/service/eks/optimized-ami/1.33/amazon-linux-2023/x86_64/nvidia/recommended/release_version",
	"AL2023_ARM_64_NVIDIA":            "/aws/service/eks/optimized-ami/1.33/amazon-linux-2023/arm64/nvidia/recommended/release_version",
	"AL2023_x86_64_NEURON":            "/aws/service/eks/optimized-ami/1.33/amazon-linux-2023/x86_64/neuron/recommended/release_version",
	"BOTTLEROCKET_x86_64":             "/aws/service/bottlerocket/aws-k8s-1.33/x86_64/latest/image_version",
	"BOTTLEROCKET_ARM_64":             "/aws/service/bottlerocket/aws-k8s-1.33/arm64/latest/image_version",
	"BOTTLEROCKET_x86_64_NVIDIA":      "/aws/service/bottlerocket/aws-k8s-1.33-nvidia/x86_64/latest/image_version",
	"BOTTLEROCKET_ARM_64_NVIDIA":      "/aws/service/bottlerocket/aws-k8s-1.33-nvidia/arm64/latest/image_version",
	"BOTTLEROCKET_x86_64_FIPS":        "/aws/service/bottlerocket/aws-k8s-1.33-fips/x86_64/latest/image_version",
	"BOTTLEROCKET_ARM_64_FIPS":        "/aws/service/bottlerocket/aws-k8s-1.33-fips/arm64/latest/image_version",
	"BOTTLEROCKET_x86_64_NVIDIA_FIPS": "/aws/service/bottlerocket/aws-k8s-1.33-nvidia-fips/x86_64/latest/image_version",
	"BOTTLEROCKET_ARM_64_NVIDIA_FIPS": "/aws/service/bottlerocket/aws-k8s-1.33-nvidia-fips/arm64/latest/image_version",
	"WINDOWS_CORE_2019_x86_64":        "/aws/service/ami-windows-latest/Windows_Server-2019-English-Core-EKS_Optimized-1.33",
	"WINDOWS_FULL_2019_x86_64":        "/aws/service/ami-windows-latest/Windows_Server-2019-English-Full-EKS_Optimized-1.33",
	"WINDOWS_CORE_2022_x86_64":        "/aws/service/ami-windows-latest/Windows_Server-2022-English-Core-EKS_Optimized-1.33",
	"WINDOWS_FULL_2022_x86_64":        "/aws/service/ami-windows-latest/Windows_Server-2022-English-Full-EKS_Optimized-1.33",
	"WINDOWS_CORE_2025_x86_64":        "/aws/service/ami-windows-latest/Windows_Server-2025-English-Core-EKS_Optimized-1.33",
	"WINDOWS_FULL_2025_x86_64":        "/aws/service/ami-windows-latest/Windows_Server-2025-English-Full-EKS_Optimized-1.33",
	"CUSTOM":                          "",
}

func TestEveryAMITypeOfTheSDKHasItsParameter(t *testing.T) {
	families := map[string]Family{
		"CUSTOM": OwnImages, "AL2": AmazonLinux, "AL2023": AmazonLinux, "BOTTLEROCKET": Bottlerocket, "WINDOWS": Windows,
	}
	all := types.AMITypes("").Values()
	if len(all) != len(publicParameters) {
		t.Errorf("the SDK has %d AMI types, and this test %d", len(all), len(publicParameters))
	}
	for _, amiType := range all {
		c := Channel{AMIType: string(amiType), Kubernetes: "1.33"}
		system, _, _ := strings.Cut(c.AMIType, "_")
		if want, listed := publicParameters[c.AMIType]; !listed || c.Parameter() != want {
			t.Errorf("%s: the parameter is %q; want %q", amiType, c.Parameter(), want)
		}
		if c.Family() != families[system] || c.EndOfLife() != (system == "AL2") {
			t.Errorf("%s: the family is %q, and end of life %t", amiType, c.Family(), c.EndOfLife())
		}
	}
}

func TestReadingAPublicParameter(t *testing.T) {
	const linux, bottlerocket, windows = "AL2023_x86_64_STANDARD", "BOTTLEROCKET_ARM_64", "WINDOWS_CORE_2022_x86_64"
	for name, test := range map[string]struct{ amiType, value, want string }{
		"Amazon Linux":               {linux, "1.33.8-20260304", "1.33.8-20260304"},
		"another Kubernetes version": {linux, "1.34.2-20260304", ""},
		"a prefix of the version":    {linux, "1.3.8-20260304", ""},
		"an image id":                {linux, "ami-0123456789abcdef0", ""},
		"Bottlerocket's own version": {bottlerocket, "1.19.2-29cc92cc", "1.19.2-29cc92cc"},
		"Windows": {
			windows, `{"schema_version": "2", "image_id": "ami-0123456789abcdef0", "release_version": "1.33-2026.02.11"}`, "1.33-2026.02.11",
		},
		"Windows with no release":  {windows, `{"image_id": "ami-0123456789abcdef0"}`, ""},
		"Windows that is not JSON": {windows, "1.33-2026.02.11", ""},
	} {
		c := Channel{AMIType: test.amiType, Kubernetes: "1.33"}
		got, err := c.Read(test.value)
		if got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
		if err != nil && !strings.Contains(err.Error(), c.Parameter()) {
			t.Errorf("%s: %q does not name the parameter", name, err)
		}
	}
}
