package benchmarks

import "time"

// List prices in US dollars, in us-east-1 and with no free tier. Calls to EKS, Auto Scaling
// and Parameter Store at its standard throughput are free.
const (
	perInvocation    = 0.20 / 1e6
	perGBSecond      = 0.0000133334 // arm64
	perScheduledCall = 1.00 / 1e6
	perTransition    = 0.025 / 1e3
	perReadUnit      = 0.125 / 1e6
	perWriteUnit     = 0.625 / 1e6
	perQueueRequest  = 0.40 / 1e6
	perLogByte       = 0.50 / 1e9

	perAlarmMonth     = 0.10
	perMetricMonth    = 0.30
	perDashboardMonth = 3.00

	// These are for each management event. An account's first trail is free.
	perTrailEvent     = 2.00 / 1e5
	perGuardDutyEvent = 4.00 / 1e6

	month = 730 * time.Hour
)
