package ec2

import (
	"cmp"
	"regexp"
	"strconv"
)

// The architectures, as EC2 spells them.
const (
	X86 = "x86_64"
	ARM = "arm64"
)

// InstanceType is what a type's name implies.
type InstanceType struct {
	Architecture     string
	VCPUs, MemoryMiB int
}

// typeName captures the series, the letters after the generation, and the size with its multiplier.
var typeName = regexp.MustCompile(`^(a|c|d|f|g|h|i|m|p|r|t|x|z|dl|gr|hpc|im|inf|is|trn|vt)[1-9]([a-z]{0,4})(?:-flex)?\.` +
	`(nano|micro|small|medium|large|metal|(|2|3|4|6|8|9|10|12|16|18|24|32|48)xlarge)$`)

// FindInstanceType goes by EC2's naming convention, not by a catalogue: a g
// after the generation is Graviton, as is a1.
func FindInstanceType(name string) (InstanceType, bool) {
	match := typeName.FindStringSubmatch(name)
	if match == nil {
		return InstanceType{}, false
	}
	series, options, size := match[1], match[2], match[3]
	t := InstanceType{Architecture: X86, VCPUs: 2}
	if series == "a" || options != "" && options[0] == 'g' {
		t.Architecture = ARM
	}
	if memory, small := map[string]int{"nano": 512, "micro": 1024, "small": 2048, "medium": 4096}[size]; small {
		t.MemoryMiB = memory
		return t, true
	}
	if size == "metal" {
		t.VCPUs = 96
	} else if size != "large" {
		multiple, _ := strconv.Atoi(match[4]) // a plain xlarge has none
		t.VCPUs = 4 * max(multiple, 1)
	}
	switch series {
	case "c":
		t.MemoryMiB = t.VCPUs * 2048
	case "r":
		t.MemoryMiB = t.VCPUs * 8192
	default:
		t.MemoryMiB = t.VCPUs * 4096
	}
	return t, true
}

// Network is how many interfaces an instance can have, and how many addresses each. The figures are those of the m5 family.
func (t InstanceType) Network() (interfaces, addresses int) {
	switch {
	case t.VCPUs <= 2:
		return 3, 10
	case t.VCPUs <= 8:
		return 4, 15
	case t.VCPUs <= 48:
		return 8, 30
	}
	return 15, 50
}

// QuotaClass is the class of vCPU quota that a type counts against.
func QuotaClass(name string) string {
	match := typeName.FindStringSubmatch(name)
	if match == nil {
		return ""
	}
	own := map[string]string{
		"g": "G", "gr": "G", "vt": "G", "p": "P", "f": "F", "x": "X", "inf": "Inf", "dl": "DL", "trn": "Trn", "hpc": "HPC",
	}
	return cmp.Or(own[match[1]], "Standard")
}
