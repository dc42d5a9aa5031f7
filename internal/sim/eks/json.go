package eks

import (
	"reflect"
	"strconv"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

type object = map[string]any

func (c *Cluster) json() object {
	return object{"cluster": object{
		"name":      c.Name,
		"arn":       c.ARN,
		"version":   c.Kubernetes,
		"status":    c.status(),
		"createdAt": wire.Epoch(c.createdAt),
		"endpoint":  "https://" + c.Name + wire.ClusterDomain,
		// The simulated API is reached without TLS, so these bytes vouch for nothing.
		"certificateAuthority": object{"data": []byte("simulated")},
		"resourcesVpcConfig":   object{"endpointPublicAccess": !c.Access.Private},
		"accessConfig":         object{"authenticationMode": c.Access.mode()},
	}}
}

func (g *Nodegroup) json() object {
	out := object{
		"nodegroupName":  g.Name,
		"nodegroupArn":   g.ARN,
		"clusterName":    g.Cluster.Name,
		"version":        g.Kubernetes,
		"releaseVersion": g.Release,
		"amiType":        g.AMIType.Name,
		"status":         g.Status(),
		"createdAt":      wire.Epoch(g.createdAt),
		"modifiedAt":     wire.Epoch(g.modifiedAt),
		"capacityType":   g.CapacityType,
		"nodeRole":       g.NodeRole,
		"subnets":        g.ASG.Subnets(),
		"scalingConfig":  object{"minSize": g.scalingConfig.Min, "desiredSize": g.scalingConfig.Desired, "maxSize": g.scalingConfig.Max},
		"updateConfig":   g.Config,
		"health":         object{"issues": g.Health()},
		"tags":           g.Tags,
	}
	// A group names its Auto Scaling group only once its creation is over.
	if g.status != Creating {
		out["resources"] = object{"autoScalingGroups": []object{{"name": g.ASG.Name}}}
	}
	if g.instanceType != "" {
		out["instanceTypes"] = append([]string{g.instanceType}, g.spec.OtherTypes...)
	}
	for member, value := range (object{
		"labels": g.Labels, "taints": g.Taints, "diskSize": g.DiskSize, "remoteAccess": g.RemoteAccess, "nodeRepairConfig": g.NodeRepairConfig,
		"warmPoolConfig": g.WarmPoolConfig,
	}) {
		if !reflect.ValueOf(value).IsZero() {
			out[member] = value
		}
	}
	if t := g.LaunchTemplate; t != nil {
		out["launchTemplate"] = TemplateRef{ID: t.ID, Name: t.Name, Version: strconv.Itoa(g.TemplateVersion)}
	}
	return object{"nodegroup": out}
}

func (u *Update) json() object {
	faults := []object{}
	for _, e := range u.Errors {
		faults = append(faults, object{"errorCode": e.Code, "errorMessage": e.Message, "resourceIds": append([]string{}, e.Resources...)})
	}
	return object{"update": object{
		"id":        u.ID,
		"type":      u.Type,
		"status":    u.Status,
		"params":    u.Params,
		"createdAt": wire.Epoch(u.StartedAt),
		"errors":    faults,
	}}
}
