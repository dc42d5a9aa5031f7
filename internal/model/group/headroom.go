package group

// Headroom is what the account has left for a group's extra nodes. What could not be read is missing.
type Headroom struct {
	Subnets []Subnet
	Types   []InstanceType
	// Unread names those parts, for a sentence.
	Unread []string
}

// Subnet counts a subnet's IPv4 addresses.
type Subnet struct {
	ID, Zone   string
	Free, Used int
}

// InstanceType is what one instance takes of the account.
type InstanceType struct {
	Name  string
	VCPUs int
	// Interfaces is how many network interfaces it can have, and Addresses how many IPv4 addresses each can have.
	Interfaces, Addresses int
	// Quota names the one that it counts against, and FreeVCPUs is what is left of that.
	Quota     string
	FreeVCPUs *int
}
