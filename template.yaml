AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: nodetend scales and updates Amazon EKS node groups from Parameter Store.

Parameters:
  Root:
    Type: String
    Default: /nodetend
    Description: The Parameter Store path that holds the settings. Stacks that share a Region need roots that do not contain each other.
    # Parameter Store reserves names that begin with aws or ssm, and allows 15 levels, of which a group's setting takes three.
    # https://docs.aws.amazon.com/systems-manager/latest/APIReference/API_PutParameter.html
    AllowedPattern: ^(?!/([Aa][Ww][Ss]|[Ss][Ss][Mm]))(/[A-Za-z0-9_.-]+){1,12}$
    ConstraintDescription: must be a path such as /nodetend, of up to 12 levels, with no slash at the end and no /aws or /ssm at the start
  NotificationEmail:
    Type: String
    Default: ""
    Description: An address for alarms and for the notices that need a person. Optional.
    AllowedPattern: ^([^@\s]+@[^@\s]+)?$
    ConstraintDescription: must be one e-mail address, or empty
  AllowLaunchTemplates:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Lets the instance-type, image and image-source settings add launch template versions.
  AllowSelfManaged:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Lets the asg setting reach Auto Scaling groups that EKS does not manage, if they have the tag nodetend:cluster.
  AllowReplace:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Lets the replace strategy create and delete node groups.
  NodeRoleArns:
    Type: CommaDelimitedList
    Default: ""
    Description: The node roles that nodetend may pass to EKS and EC2, for AllowLaunchTemplates and AllowReplace. It can pass no other.
    AllowedPattern: ^\s*(arn:[^:]+:iam::[^:]+:role/\S+|\S*\*\S*)?\s*$
    ConstraintDescription: must be ARNs of roles, such as arn:aws:iam::111122223333:role/nodes, and not of instance profiles
  ImageParameterArns:
    Type: CommaDelimitedList
    Default: ""
    Description: Your own parameters that hold AMI ids, for image-source or for resolve:ssm in a launch template. Public ones need no entry.
    AllowedPattern: ^\s*(arn:[^:]+:ssm:[^:]+:[^:]+:parameter/\S+)?\s*$
    ConstraintDescription: must be ARNs of parameters, such as arn:aws:ssm:us-east-1:111122223333:parameter/images/*
  DrainSubnetIds:
    Type: CommaDelimitedList
    Default: ""
    Description: Subnets for the drain function, if cluster endpoints are private. They need NAT or VPC endpoints for AWS's APIs too.
    AllowedPattern: ^\s*(subnet-[0-9a-f]+)?\s*$
    ConstraintDescription: must be subnet ids, such as subnet-0a1b2c3d4e5f60718
  DrainSecurityGroupIds:
    Type: CommaDelimitedList
    Default: ""
    Description: Security groups for the drain function, given together with DrainSubnetIds. Clear them 20 minutes after the subnets.
    AllowedPattern: ^\s*(sg-[0-9a-f]+)?\s*$
    ConstraintDescription: must be security group ids, such as sg-0a1b2c3d4e5f60718
  Site:
    Type: String
    Default: ""
    Description: This stack's name among the sites of a hub, as in after=SITE:cluster/group. Optional.
    AllowedPattern: ^([A-Za-z0-9][A-Za-z0-9_.-]{0,62})?$
    ConstraintDescription: must be up to 63 letters, digits, dots, dashes and underscores, such as prod-eu, or empty
  HubTableArn:
    Type: String
    Default: ""
    Description: The hub stack's output HubTableArn, for rollouts across accounts and Regions. It needs Site. Optional.
    AllowedPattern: ^(arn:[a-z-]+:dynamodb:[a-z0-9-]+:[0-9]{12}:table/[A-Za-z0-9_.-]{3,255})?$
    ConstraintDescription: must be the ARN of a table, such as arn:aws:dynamodb:us-east-1:111122223333:table/nodetend-hub, or empty
  SweepMinutes:
    Type: Number
    Default: 5
    AllowedValues: [2, 5, 10, 15, 30]
    Description: How often every group is read. Only what no event told of waits for this, since deadlines have timers.
  SweepCallsPerSecond:
    Type: Number
    Default: 12
    AllowedValues: [1, 2, 3, 4, 6, 8, 12, 16, 20, 30, 40]
    Description: The sweep's highest average rate of calls to EKS. Parameter Store gets up to half as many, and Auto Scaling a quarter.
  ChatNotices:
    Type: String
    Default: none
    AllowedValues: [none, problems, all]
    Description: Which notices go to a second topic, for Slack or Teams through Amazon Q Developer.
  CreateDashboard:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
    Description: Whether the stack has a CloudWatch dashboard.
  ClusterMetrics:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Whether metrics are written for each cluster as well as for the stack. They cost $1.50 a month or more for each.
  LogRetentionDays:
    Type: Number
    Default: 30
    Description: How long the functions' logs are kept.
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 3653]
  PermissionsBoundary:
    Type: String
    Default: ""
    Description: The ARN of a permissions boundary for every role in the stack. Optional.
    AllowedPattern: ^(arn:[^:]+:iam::[^:]+:policy/\S+)?$
    ConstraintDescription: must be the ARN of a managed policy, or empty

# A list that is left empty has one member, the empty string. So a pattern must allow that, and only a rule can catch a stray comma.
Rules:
  ReplaceNeedsNodeRoles:
    RuleCondition: !Equals [!Ref AllowReplace, "true"]
    Assertions:
      - Assert: !Not [{"Fn::EachMemberEquals": [!Ref NodeRoleArns, ""]}]
        AssertDescription: AllowReplace needs NodeRoleArns, because EKS creates a node group only for a caller that may pass its role.
  SubnetsNeedSecurityGroups:
    RuleCondition: !Not [{"Fn::EachMemberEquals": [!Ref DrainSubnetIds, ""]}]
    Assertions:
      - Assert: !Not [{"Fn::Contains": [!Ref DrainSubnetIds, ""]}]
        AssertDescription: DrainSubnetIds has an empty entry.
      - Assert: !Not [{"Fn::Contains": [!Ref DrainSecurityGroupIds, ""]}]
        AssertDescription: DrainSubnetIds needs DrainSecurityGroupIds, with no empty entry.
  NoEmptyNodeRole:
    RuleCondition: !Not [{"Fn::EachMemberEquals": [!Ref NodeRoleArns, ""]}]
    Assertions:
      - Assert: !Not [{"Fn::Contains": [!Ref NodeRoleArns, ""]}]
        AssertDescription: NodeRoleArns has an empty entry.
  NoEmptyImageParameter:
    RuleCondition: !Not [{"Fn::EachMemberEquals": [!Ref ImageParameterArns, ""]}]
    Assertions:
      - Assert: !Not [{"Fn::Contains": [!Ref ImageParameterArns, ""]}]
        AssertDescription: ImageParameterArns has an empty entry.
  HubNeedsSite:
    RuleCondition: !Not [!Equals [!Ref HubTableArn, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref Site, ""]]
        AssertDescription: HubTableArn needs Site, the name under which this stack reports to the hub.
      - Assert: !Or [!Equals [!Ref SweepMinutes, "2"], !Equals [!Ref SweepMinutes, "5"]]
        AssertDescription: HubTableArn needs SweepMinutes of 5 or less, because other sites trust a report for only 15 minutes.

Conditions:
  InChina: !Equals [!Ref AWS::Partition, aws-cn]
  HasEmail: !Not [!Equals [!Ref NotificationEmail, ""]]
  HasChat: !Not [!Equals [!Ref ChatNotices, none]]
  ChatsAll: !Equals [!Ref ChatNotices, all]
  SweepsOften: !Or [!Equals [!Ref SweepMinutes, "2"], !Equals [!Ref SweepMinutes, "5"]]
  HasDashboard: !Equals [!Ref CreateDashboard, "true"]
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundary, ""]]
  HasHub: !Not [!Equals [!Ref HubTableArn, ""]]
  InVpc: !Not [!Equals [!Join ["", !Ref DrainSubnetIds], ""]]
  HasDrainSecurityGroups: !Not [!Equals [!Join ["", !Ref DrainSecurityGroupIds], ""]]
  HasNodeRoles: !Not [!Equals [!Join ["", !Ref NodeRoleArns], ""]]
  HasImageParameters: !Not [!Equals [!Join ["", !Ref ImageParameterArns], ""]]
  MayChangeTemplates: !Equals [!Ref AllowLaunchTemplates, "true"]
  MayTendSelfManaged: !Equals [!Ref AllowSelfManaged, "true"]
  MayReplace: !Equals [!Ref AllowReplace, "true"]
  MayLaunch: !Or [!Condition MayChangeTemplates, !Condition MayReplace]
  MayReshape: !Or [!Condition MayLaunch, !Condition MayTendSelfManaged]
  MayRepoint: !And [!Condition MayChangeTemplates, !Condition MayTendSelfManaged]
  UpdatePassesRoles: !And [!Condition MayChangeTemplates, !Condition HasNodeRoles]
  ReshapePassesRoles: !And [!Condition MayLaunch, !Condition HasNodeRoles]
  ResizeReadsImages: !And [!Condition MayTendSelfManaged, !Condition HasImageParameters]
  FollowsImageParameters: !And [!Condition MayChangeTemplates, !Condition HasImageParameters]
  RepointReadsImages: !And [!Condition MayRepoint, !Condition HasImageParameters]

Globals:
  Function:
    Runtime: provided.al2023
    Architectures: [arm64]
    Handler: bootstrap
    MemorySize: 128
    # A lease is taken from an aborted execution after two minutes, so no step may run longer.
    Timeout: 90
    PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
    LoggingConfig:
      LogFormat: JSON
      LogGroup: !Ref Logs
    Environment:
      Variables:
        # Go does not know Lambda's limit, and would let the heap double past it.
        GOMEMLIMIT: 80MiB
        NODETEND_STACK: !Ref AWS::StackName
        NODETEND_CLUSTER_METRICS: !Ref ClusterMetrics
        NODETEND_ROOT: !Ref Root
        NODETEND_TABLE: !Ref Table
        NODETEND_SITE: !Ref Site
        NODETEND_HUB: !Ref HubTableArn
        NODETEND_ALLOW_LAUNCH_TEMPLATES: !Ref AllowLaunchTemplates
        NODETEND_ALLOW_SELF_MANAGED: !Ref AllowSelfManaged
        NODETEND_ALLOW_REPLACE: !Ref AllowReplace

# Without a build, sam deploy uploads each CodeUri as it is. So that names no file, and sam build reads ProjectRootDirectory.
# https://github.com/aws/aws-sam-cli/issues/4203
Resources:
  DispatchFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      Description: Reads the groups that an event concerns, and starts an execution for each that has work.
      CodeUri: run-sam-build-first
      Timeout: 300
      Environment:
        Variables:
          # Spelt out, because the machine calls this function and a Ref would be a cycle.
          NODETEND_STATE_MACHINE: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}
          NODETEND_ACCOUNT: !Ref AWS::AccountId
          NODETEND_SWEEP_QUEUE: !Ref SweepQueue
          NODETEND_SWEEP_MINUTES: !Ref SweepMinutes
      EventInvokeConfig:
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt FailureQueue.Arn}
      Events:
        ParameterEdit:
          Type: EventBridgeRule
          Properties:
            DeadLetterConfig: {Arn: !GetAtt FailureQueue.Arn}
            Pattern:
              source: [aws.ssm]
              detail-type: [Parameter Store Change]
              detail:
                name: [{prefix: !Sub "${Root}/"}]
        NewRelease:
          Type: EventBridgeRule
          Properties:
            DeadLetterConfig: {Arn: !GetAtt FailureQueue.Arn}
            Pattern:
              source: [nodetend]
              detail-type: [Release Published]
              detail:
                root: [!Ref Root]
        StageChange:
          Type: EventBridgeRule
          Properties:
            # The hub hears of these at once. Only the notices of a stack with a Site have that field.
            DeadLetterConfig: {Arn: !GetAtt FailureQueue.Arn}
            Pattern:
              source: [nodetend]
              detail-type: [Update Started, Update Finished, Update Failed, Alarm After Update]
              detail:
                root: [!Ref Root]
                site: [{exists: true}]
        UpdateCall:
          Type: EventBridgeRule
          Properties:
            DeadLetterConfig: {Arn: !GetAtt FailureQueue.Arn}
            Pattern:
              source: [aws.eks]
              detail-type: [AWS API Call via CloudTrail]
              detail:
                eventName: [UpdateNodegroupVersion, UpdateNodegroupConfig]
        NodegroupEvent:
          Type: EventBridgeRule
          Properties:
            # EKS documents no event for a node group. Any that names one has it read.
            DeadLetterConfig: {Arn: !GetAtt FailureQueue.Arn}
            Pattern:
              source: [aws.eks]
              detail:
                nodegroupName: [{exists: true}]
      Policies:
        - Statement:
            - Effect: Allow
              Action: ssm:GetParametersByPath
              Resource:
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter${Root}
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter${Root}/*
            - Effect: Allow
              Action: ssm:GetParameter
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}::parameter/aws/service/*
            - !If
              - FollowsImageParameters
              - Effect: Allow
                Action: ssm:GetParameter
                Resource: !Ref ImageParameterArns
              - !Ref AWS::NoValue
            - Effect: Allow
              Action: [eks:DescribeCluster, eks:ListNodegroups]
              Resource: !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:cluster/*
            - Effect: Allow
              Action: eks:DescribeNodegroup
              Resource: !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:nodegroup/*/*/*
            # AWS allows no narrower resource for these reads, or hides composite alarms if given one.
            - Effect: Allow
              Action:
                - autoscaling:DescribeAutoScalingGroups
                - autoscaling:DescribeInstanceRefreshes
                - autoscaling:DescribeScalingActivities
                - cloudwatch:DescribeAlarms
                - cloudwatch:DescribeAlarmHistory
                - ec2:DescribeInstances
              Resource: "*"
            - Effect: Allow
              Action: [dynamodb:DescribeTable, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            # Each role may write only the partitions that it keeps. internal/store lists them.
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: [groups, fleet, asks, timers, edits/*]}
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: !GetAtt SweepQueue.Arn
            # Lambda reads the queue with these. SAM's own SQS event would grant them on every queue in the account.
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              Resource: !GetAtt InstanceQueue.Arn
            - Effect: Allow
              Action: states:StartExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}
            - Effect: Allow
              Action: states:DescribeExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}:*
            - !If
              - MayReshape
              - Effect: Allow
                Action: [ec2:DescribeLaunchTemplateVersions, ec2:DescribeImages, ec2:DescribeInstanceTypes]
                Resource: "*"
              - !Ref AWS::NoValue
            - !If
              - HasHub
              - Effect: Allow
                Action: dynamodb:Query
                Resource: [!Ref HubTableArn, !Sub "${HubTableArn}/index/sites"]
              - !Ref AWS::NoValue
            - !If
              - HasHub
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: !Ref HubTableArn
                Condition:
                  ForAllValues:StringEquals:
                    dynamodb:LeadingKeys: [!Sub "${AWS::AccountId}/${Site}"]
              - !Ref AWS::NoValue

  SweepFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      Description: Reads every group at a steady rate, and starts an execution for each that has work.
      CodeUri: run-sam-build-first
      Timeout: 300
      Environment:
        Variables:
          NODETEND_STATE_MACHINE: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}
          NODETEND_ACCOUNT: !Ref AWS::AccountId
          NODETEND_SWEEP_QUEUE: !Ref SweepQueue
          NODETEND_SWEEP_MINUTES: !Ref SweepMinutes
          NODETEND_SWEEP_RATE: !Ref SweepCallsPerSecond
      EventInvokeConfig:
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt FailureQueue.Arn}
      Events:
        Sweep:
          Type: ScheduleV2
          Properties:
            OmitName: true
            ScheduleExpression: !Sub rate(${SweepMinutes} minutes)
            Input: '{"source": "nodetend", "detail-type": "Sweep"}'
            DeadLetterConfig: {Arn: !GetAtt FailureQueue.Arn}
            PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      Policies:
        - Statement:
            - Effect: Allow
              Action: ssm:GetParametersByPath
              Resource:
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter${Root}
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter${Root}/*
            - Effect: Allow
              Action: ssm:GetParameter
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}::parameter/aws/service/*
            - !If
              - FollowsImageParameters
              - Effect: Allow
                Action: ssm:GetParameter
                Resource: !Ref ImageParameterArns
              - !Ref AWS::NoValue
            - Effect: Allow
              Action: [eks:DescribeCluster, eks:ListNodegroups]
              Resource: !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:cluster/*
            - Effect: Allow
              Action: eks:DescribeNodegroup
              Resource: !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:nodegroup/*/*/*
            # AWS allows no narrower resource for these reads, or hides composite alarms if given one.
            - Effect: Allow
              Action:
                - eks:ListClusters
                - autoscaling:DescribeAutoScalingGroups
                - autoscaling:DescribeInstanceRefreshes
                - autoscaling:DescribeScalingActivities
                - cloudwatch:DescribeAlarms
                - cloudwatch:DescribeAlarmHistory
                - ec2:DescribeInstances
              Resource: "*"
            - Effect: Allow
              Action: [dynamodb:DescribeTable, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: [groups, fleet, sweeps, asks, timers]}
            # The sweep deletes the blocks that no group can meet again.
            - Effect: Allow
              Action: dynamodb:DeleteItem
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: [fleet]}
            # Notices about the stack are stored under the lease of the fleet's defaults, and an execution sends them.
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: [groups]}
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: !GetAtt SweepQueue.Arn
            # Lambda reads the queue with these. SAM's own SQS event would grant them on every queue in the account.
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              Resource: !GetAtt SweepQueue.Arn
            - Effect: Allow
              Action: states:StartExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}
            - Effect: Allow
              Action: states:DescribeExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}:*
            - !If
              - MayReshape
              - Effect: Allow
                Action: [ec2:DescribeLaunchTemplateVersions, ec2:DescribeImages, ec2:DescribeInstanceTypes]
                Resource: "*"
              - !Ref AWS::NoValue
            - !If
              - HasHub
              - Effect: Allow
                Action: dynamodb:Query
                Resource: [!Ref HubTableArn, !Sub "${HubTableArn}/index/sites"]
              - !Ref AWS::NoValue
            - !If
              - HasHub
              - Effect: Allow
                Action: [dynamodb:PutItem, dynamodb:DeleteItem]
                Resource: !Ref HubTableArn
                Condition:
                  ForAllValues:StringEquals:
                    dynamodb:LeadingKeys: [!Sub "${AWS::AccountId}/${Site}"]
              - !Ref AWS::NoValue

  # Each message is a few clusters, and its delay keeps the sweep to its rate. The function drops one that comes a sweep late.
  SweepQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
      MessageRetentionPeriod: 1200
      SqsManagedSseEnabled: true

  SweepReader:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt SweepQueue.Arn
      FunctionName: !Ref SweepFunction
      BatchSize: 1
      ScalingConfig: {MaximumConcurrency: 5}

  # The sweep makes up for a launch that is not heard of, so these are neither tried again nor kept.
  InstanceQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
      MessageRetentionPeriod: 300
      SqsManagedSseEnabled: true

  InstanceChange:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [aws.autoscaling]
        detail-type: [EC2 Instance Launch Successful, EC2 Instance Terminate Successful]
        detail:
          AutoScalingGroupName: [{prefix: eks-}]
      Targets:
        - {Id: queue, Arn: !GetAtt InstanceQueue.Arn}

  InstanceQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref InstanceQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt InstanceQueue.Arn
            Condition:
              ArnEquals: {aws:SourceArn: !GetAtt InstanceChange.Arn}

  InstanceReader:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt InstanceQueue.Arn
      FunctionName: !Ref DispatchFunction
      BatchSize: 1000
      MaximumBatchingWindowInSeconds: 20
      ScalingConfig: {MaximumConcurrency: 2}

  ReleasesFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      Description: Reads the public AMI parameters and each image-source, and announces new releases.
      CodeUri: run-sam-build-first
      Environment:
        Variables:
          NODETEND_TOPIC: !Ref Topic
          NODETEND_CHAT: !Ref ChatNotices
          NODETEND_CHAT_TOPIC: !If [HasChat, !Ref ChatTopic, ""]
      EventInvokeConfig:
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt FailureQueue.Arn}
      Events:
        Poll:
          Type: ScheduleV2
          Properties:
            OmitName: true
            ScheduleExpression: rate(15 minutes)
            Input: '{"source": "nodetend", "detail-type": "Poll"}'
            DeadLetterConfig: {Arn: !GetAtt FailureQueue.Arn}
            PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      Policies:
        - Statement:
            - Effect: Allow
              Action: ssm:GetParameter
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}::parameter/aws/service/*
            - !If
              - FollowsImageParameters
              - Effect: Allow
                Action: ssm:GetParameter
                Resource: !Ref ImageParameterArns
              - !Ref AWS::NoValue
            - Effect: Allow
              Action: dynamodb:Query
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: dynamodb:PutItem
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: [fleet, history/_defaults]}
            - Effect: Allow
              Action: events:PutEvents
              Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/default
              Condition:
                ForAllValues:StringLike: {events:source: nodetend}
            - !If
              - MayChangeTemplates
              - Effect: Allow
                Action: ec2:DescribeImages
                Resource: "*"
              - !Ref AWS::NoValue
            - !If
              - MayChangeTemplates
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt ImageQueue.Arn
              - !Ref AWS::NoValue
            - !If
              - ChatsAll
              - Effect: Allow
                Action: sns:Publish
                Resource: !Ref ChatTopic
              - !Ref AWS::NoValue

  # The queue makes one read of a burst of events. The poll makes up for one that is lost, so they are neither tried again nor kept.
  ImageQueue:
    Type: AWS::SQS::Queue
    Condition: MayChangeTemplates
    Properties:
      VisibilityTimeout: 360
      MessageRetentionPeriod: 300
      SqsManagedSseEnabled: true

  ImageChange:
    Type: AWS::Events::Rule
    Condition: MayChangeTemplates
    Properties:
      EventPattern:
        source: [aws.ec2]
        detail-type: [EC2 AMI State Change]
        detail:
          State: [available, disabled, deregistered]
      Targets:
        - {Id: queue, Arn: !GetAtt ImageQueue.Arn}

  ImageBuilt:
    Type: AWS::Events::Rule
    Condition: MayChangeTemplates
    Properties:
      EventPattern:
        source: [aws.imagebuilder]
        detail-type: [EC2 Image Builder Image State Change]
        detail:
          state:
            status: [AVAILABLE]
      Targets:
        - {Id: queue, Arn: !GetAtt ImageQueue.Arn}

  # A pattern can't be made from ImageParameterArns, whose entries may have wildcards. So the function picks the parameters out.
  ImageParameterChange:
    Type: AWS::Events::Rule
    Condition: FollowsImageParameters
    Properties:
      EventPattern:
        source: [aws.ssm]
        detail-type: [Parameter Store Change]
        detail:
          type: [String]
      Targets:
        - {Id: queue, Arn: !GetAtt ImageQueue.Arn}

  ImageQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Condition: MayChangeTemplates
    Properties:
      Queues: [!Ref ImageQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt ImageQueue.Arn
            Condition:
              ArnEquals:
                aws:SourceArn:
                  - !GetAtt ImageChange.Arn
                  - !GetAtt ImageBuilt.Arn
                  - !If [FollowsImageParameters, !GetAtt ImageParameterChange.Arn, !Ref AWS::NoValue]

  ImageReader:
    Type: AWS::Lambda::EventSourceMapping
    Condition: MayChangeTemplates
    Properties:
      EventSourceArn: !GetAtt ImageQueue.Arn
      FunctionName: !Ref ReleasesFunction
      BatchSize: 1000
      MaximumBatchingWindowInSeconds: 20
      ScalingConfig: {MaximumConcurrency: 2}

  PlanFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      Description: Reads one group, decides what comes next and stores what must survive. Changes no node group.
      CodeUri: run-sam-build-first
      Environment:
        Variables:
          NODETEND_STATE_MACHINE: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}
          NODETEND_SWEEP_QUEUE: !Ref SweepQueue
          NODETEND_SWEEP_MINUTES: !Ref SweepMinutes
          NODETEND_DRAIN_PREFIX: !Sub
            - nodetend-drain-${Id}-
            - Id: !Select [0, !Split ["-", !Select [2, !Split [/, !Ref AWS::StackId]]]]
      Policies:
        - Statement:
            - Effect: Allow
              Action: ssm:GetParametersByPath
              Resource:
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter${Root}
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter${Root}/*
            - Effect: Allow
              Action: ssm:GetParameter
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}::parameter/aws/service/*
            - !If
              - FollowsImageParameters
              - Effect: Allow
                Action: ssm:GetParameter
                Resource: !Ref ImageParameterArns
              - !Ref AWS::NoValue
            - Effect: Allow
              Action: [eks:DescribeCluster, eks:ListNodegroups, eks:ListUpdates, eks:DescribeUpdate]
              Resource: !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:cluster/*
            - Effect: Allow
              Action: [eks:DescribeNodegroup, eks:ListUpdates, eks:DescribeUpdate]
              Resource: !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:nodegroup/*/*/*
            - Effect: Allow
              Action:
                - autoscaling:DescribeAutoScalingGroups
                - autoscaling:DescribeInstanceRefreshes
                - autoscaling:DescribeScalingActivities
                - cloudwatch:DescribeAlarms
                - cloudwatch:DescribeAlarmHistory
                - cloudwatch:GetMetricData
                - ec2:DescribeInstances
                - ec2:DescribeInstanceTypes
                - ec2:DescribeSubnets
              Resource: "*"
            - Effect: Allow
              Action: [dynamodb:DescribeTable, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem, dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: [groups, fleet]}
            # These three set a timer for a deadline, and request a sweep when a slot comes free or a leader has finished.
            - Effect: Allow
              Action: dynamodb:PutItem
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: [asks, timers]}
            - Effect: Allow
              Action: states:StartExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: !GetAtt SweepQueue.Arn
            - !If
              - MayReshape
              - Effect: Allow
                Action: [ec2:DescribeLaunchTemplateVersions, ec2:DescribeImages]
                Resource: "*"
              - !Ref AWS::NoValue
            - !If
              - HasHub
              - Effect: Allow
                Action: dynamodb:Query
                Resource: [!Ref HubTableArn, !Sub "${HubTableArn}/index/sites"]
              - !Ref AWS::NoValue

  ScaleFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      Description: Applies a size edit.
      CodeUri: run-sam-build-first
      Policies:
        - Statement:
            - Effect: Allow
              Action: dynamodb:GetItem
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: autoscaling:DescribeAutoScalingGroups
              Resource: "*"
            - Effect: Allow
              Action: eks:UpdateNodegroupConfig
              Resource: !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:nodegroup/*/*/*
            - Effect: Allow
              Action: [autoscaling:SetDesiredCapacity, autoscaling:UpdateAutoScalingGroup]
              Resource: !Sub arn:${AWS::Partition}:autoscaling:${AWS::Region}:${AWS::AccountId}:autoScalingGroup:*:autoScalingGroupName/eks-*
              Condition:
                "Null": {autoscaling:ResourceTag/eks:nodegroup-name: "false"}
            # The key of kubernetes.io/cluster/NAME differs for each cluster, and IAM has no wildcard for a key.
            - !If
              - MayTendSelfManaged
              - Effect: Allow
                Action: autoscaling:UpdateAutoScalingGroup
                Resource: !Sub arn:${AWS::Partition}:autoscaling:${AWS::Region}:${AWS::AccountId}:autoScalingGroup:*:autoScalingGroupName/*
                Condition:
                  "Null": {autoscaling:ResourceTag/eks:nodegroup-name: "true", autoscaling:ResourceTag/nodetend:cluster: "false"}
              - !Ref AWS::NoValue
            # Auto Scaling resolves a template's resolve:ssm: image at each update of the group, and the caller must be able to read it.
            # https://docs.aws.amazon.com/autoscaling/ec2/userguide/using-systems-manager-parameters.html
            # A managed group can't have such an image: https://github.com/aws/containers-roadmap/issues/1951
            - !If
              - MayTendSelfManaged
              - Effect: Allow
                Action: ssm:GetParameters
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}::parameter/aws/service/*
              - !Ref AWS::NoValue
            - !If
              - ResizeReadsImages
              - Effect: Allow
                Action: ssm:GetParameters
                Resource: !Ref ImageParameterArns
              - !Ref AWS::NoValue

  UpdateFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      Description: Sets how a group is updated, and starts the update.
      CodeUri: run-sam-build-first
      Policies:
        - Statement:
            - Effect: Allow
              Action: dynamodb:GetItem
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: autoscaling:DescribeAutoScalingGroups
              Resource: "*"
            - Effect: Allow
              Action: [eks:UpdateNodegroupConfig, eks:UpdateNodegroupVersion]
              Resource: !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:nodegroup/*/*/*
            # EKS may check that whoever names a launch template version could launch it.
            - !If
              - MayChangeTemplates
              - Effect: Allow
                Action: ec2:DescribeLaunchTemplateVersions
                Resource: "*"
              - !Ref AWS::NoValue
            # Every launch has an instance, so the condition is on that. Some of its other resources, such as a Spot request, lack the key.
            # https://docs.aws.amazon.com/service-authorization/latest/reference/list_amazonec2.html
            - !If
              - MayChangeTemplates
              - Effect: Allow
                Action: ec2:RunInstances
                Resource: !Sub arn:${AWS::Partition}:ec2:${AWS::Region}:${AWS::AccountId}:instance/*
                Condition:
                  ArnLike:
                    ec2:LaunchTemplate: !Sub arn:${AWS::Partition}:ec2:${AWS::Region}:${AWS::AccountId}:launch-template/*
              - !Ref AWS::NoValue
            - !If
              - MayChangeTemplates
              - Effect: Allow
                Action: ec2:RunInstances
                NotResource: !Sub arn:${AWS::Partition}:ec2:*:*:instance/*
              - !Ref AWS::NoValue
            - !If
              - MayChangeTemplates
              - Effect: Allow
                Action: ec2:CreateTags
                Resource: "*"
                Condition:
                  StringEquals: {ec2:CreateAction: RunInstances}
              - !Ref AWS::NoValue
            - !If
              - UpdatePassesRoles
              - Effect: Allow
                Action: iam:PassRole
                Resource: !Ref NodeRoleArns
                Condition:
                  StringEquals:
                    # China checks both of EC2's names: https://github.com/aws/karpenter-provider-aws/issues/6843
                    iam:PassedToService: !If
                      - InChina
                      - [ec2.amazonaws.com, ec2.amazonaws.com.cn, eks.amazonaws.com]
                      - [ec2.amazonaws.com, eks.amazonaws.com]
              - !Ref AWS::NoValue

  ShrinkFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      Description: Protects the nodes that stay, and writes an Auto Scaling group's max and desired.
      CodeUri: run-sam-build-first
      Policies:
        - Statement:
            - Effect: Allow
              Action: dynamodb:GetItem
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: autoscaling:DescribeAutoScalingGroups
              Resource: "*"
            - Effect: Allow
              Action: [autoscaling:SetInstanceProtection, autoscaling:UpdateAutoScalingGroup]
              Resource: !Sub arn:${AWS::Partition}:autoscaling:${AWS::Region}:${AWS::AccountId}:autoScalingGroup:*:autoScalingGroupName/eks-*
              Condition:
                "Null": {autoscaling:ResourceTag/eks:nodegroup-name: "false"}
            - Effect: Allow
              Action: [autoscaling:CreateOrUpdateTags, autoscaling:DeleteTags]
              Resource: !Sub arn:${AWS::Partition}:autoscaling:${AWS::Region}:${AWS::AccountId}:autoScalingGroup:*:autoScalingGroupName/eks-*
              Condition:
                "Null": {autoscaling:ResourceTag/eks:nodegroup-name: "false"}
                ForAllValues:StringLike:
                  aws:TagKeys: ["k8s.io/cluster-autoscaler/*", "nodetend:autoscaler/*", "nodetend:standby"]
            - !If
              - MayTendSelfManaged
              - Effect: Allow
                Action: [autoscaling:SetInstanceProtection, autoscaling:UpdateAutoScalingGroup]
                Resource: !Sub arn:${AWS::Partition}:autoscaling:${AWS::Region}:${AWS::AccountId}:autoScalingGroup:*:autoScalingGroupName/*
                Condition:
                  "Null": {autoscaling:ResourceTag/eks:nodegroup-name: "true", autoscaling:ResourceTag/nodetend:cluster: "false"}
              - !Ref AWS::NoValue
            # Auto Scaling resolves a resolve:ssm: image with these rights, as it does for ScaleFunction.
            - !If
              - MayTendSelfManaged
              - Effect: Allow
                Action: ssm:GetParameters
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}::parameter/aws/service/*
              - !Ref AWS::NoValue
            - !If
              - ResizeReadsImages
              - Effect: Allow
                Action: ssm:GetParameters
                Resource: !Ref ImageParameterArns
              - !Ref AWS::NoValue

  DrainFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      Description: Inspects, cordons and drains nodes through the Kubernetes API. It needs an access entry in each cluster.
      CodeUri: run-sam-build-first
      # Memory buys CPU, and this much buys one core. The scheduler's plugins need it in a large cluster.
      MemorySize: 1769
      Environment:
        Variables:
          # Memory is to spare, and collecting garbage less often saves CPU time.
          GOGC: "300"
          GOMEMLIMIT: 1100MiB
          NODETEND_IN_VPC: !If [InVpc, "true", "false"]
      VpcConfig: !If
        - InVpc
        - {SubnetIds: !Ref DrainSubnetIds, SecurityGroupIds: !Ref DrainSecurityGroupIds}
        - !Ref AWS::NoValue
      Role: !GetAtt DrainFunctionRole.Arn

  # SAM's own role would have the rights of a function in a VPC even outside one.
  # https://github.com/aws/serverless-application-model/issues/3502
  # This has the logical id that SAM would give it, so that an upgrade keeps the role, and with it the clusters' access entries.
  DrainFunctionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        # Lambda deletes its network interfaces with this role, up to 20 minutes after the subnets are cleared.
        # https://docs.aws.amazon.com/lambda/latest/dg/configuration-vpc.html#configuration-vpc-enis
        - !If
          - HasDrainSecurityGroups
          - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaVPCAccessExecutionRole
          - !Ref AWS::NoValue
      Policies:
        - PolicyName: DrainFunctionRolePolicy0
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:GetItem
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: autoscaling:DescribeAutoScalingGroups
                Resource: "*"
              - Effect: Allow
                Action: eks:DescribeCluster
                Resource: !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:cluster/*

  ReshapeFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      Description: Adds launch template versions, and creates and deletes node groups. It can do neither unless the stack allows it.
      CodeUri: run-sam-build-first
      Policies:
        - Statement:
            - Effect: Allow
              Action: dynamodb:GetItem
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: autoscaling:DescribeAutoScalingGroups
              Resource: "*"
            - !If
              - MayChangeTemplates
              - Effect: Allow
                Action: ec2:CreateLaunchTemplateVersion
                Resource: !Sub arn:${AWS::Partition}:ec2:${AWS::Region}:${AWS::AccountId}:launch-template/*
              - !Ref AWS::NoValue
            - !If
              - MayRepoint
              - Effect: Allow
                Action: autoscaling:UpdateAutoScalingGroup
                Resource: !Sub arn:${AWS::Partition}:autoscaling:${AWS::Region}:${AWS::AccountId}:autoScalingGroup:*:autoScalingGroupName/*
                Condition:
                  "Null": {autoscaling:ResourceTag/eks:nodegroup-name: "true", autoscaling:ResourceTag/nodetend:cluster: "false"}
              - !Ref AWS::NoValue
            # Auto Scaling resolves a resolve:ssm: image with these rights, as it does for ScaleFunction.
            - !If
              - MayRepoint
              - Effect: Allow
                Action: ssm:GetParameters
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}::parameter/aws/service/*
              - !Ref AWS::NoValue
            - !If
              - RepointReadsImages
              - Effect: Allow
                Action: ssm:GetParameters
                Resource: !Ref ImageParameterArns
              - !Ref AWS::NoValue
            - !If
              - MayReplace
              - Effect: Allow
                Action: [eks:CreateNodegroup, eks:TagResource]
                Resource:
                  - !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:cluster/*
                  - !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:nodegroup/*/*/*
                Condition:
                  "Null": {aws:RequestTag/nodetend:replaces: "false"}
              - !Ref AWS::NoValue
            - !If
              - MayReplace
              - Effect: Allow
                Action: [eks:DescribeNodegroup, eks:DeleteNodegroup]
                Resource: !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:nodegroup/*/*/*
              - !Ref AWS::NoValue
            # EKS and Auto Scaling check from here on that the caller could launch the nodes itself.
            - !If
              - MayLaunch
              - Effect: Allow
                Action: ec2:DescribeLaunchTemplateVersions
                Resource: "*"
              - !Ref AWS::NoValue
            # These three are the same as for UpdateFunction.
            - !If
              - MayLaunch
              - Effect: Allow
                Action: ec2:RunInstances
                Resource: !Sub arn:${AWS::Partition}:ec2:${AWS::Region}:${AWS::AccountId}:instance/*
                Condition:
                  ArnLike:
                    ec2:LaunchTemplate: !Sub arn:${AWS::Partition}:ec2:${AWS::Region}:${AWS::AccountId}:launch-template/*
              - !Ref AWS::NoValue
            - !If
              - MayLaunch
              - Effect: Allow
                Action: ec2:RunInstances
                NotResource: !Sub arn:${AWS::Partition}:ec2:*:*:instance/*
              - !Ref AWS::NoValue
            - !If
              - MayLaunch
              - Effect: Allow
                Action: ec2:CreateTags
                Resource: "*"
                Condition:
                  StringEquals: {ec2:CreateAction: RunInstances}
              - !Ref AWS::NoValue
            - !If
              - ReshapePassesRoles
              - Effect: Allow
                Action: iam:PassRole
                Resource: !Ref NodeRoleArns
                Condition:
                  StringEquals:
                    # China checks both of EC2's names: https://github.com/aws/karpenter-provider-aws/issues/6843
                    iam:PassedToService: !If
                      - InChina
                      - [ec2.amazonaws.com, ec2.amazonaws.com.cn, eks.amazonaws.com]
                      - [ec2.amazonaws.com, eks.amazonaws.com]
              - !Ref AWS::NoValue
            - !If
              - MayReplace
              - Effect: Allow
                Action: [iam:GetRole, iam:ListAttachedRolePolicies]
                Resource: !Ref NodeRoleArns
              - !Ref AWS::NoValue
            - !If
              - MayReplace
              - Effect: Allow
                Action: iam:GetRole
                Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/*AWSServiceRoleForAmazonEKSNodegroup
              - !Ref AWS::NoValue
            # EKS checks a new group's network, SSH key and template as the caller. AWS allows no narrower resource for these reads.
            # CloudFormation's handler for AWS::EKS::Nodegroup asks for the same ones.
            - !If
              - MayReplace
              - Effect: Allow
                Action:
                  - ec2:DescribeKeyPairs
                  - ec2:DescribeLaunchTemplates
                  - ec2:DescribeRouteTables
                  - ec2:DescribeSecurityGroups
                  - ec2:DescribeSubnets
                  - ec2:DescribeVpcs
                Resource: "*"
              - !Ref AWS::NoValue

  ReportFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      Description: Sends a group's notices.
      CodeUri: run-sam-build-first
      Environment:
        Variables:
          NODETEND_TOPIC: !Ref Topic
          NODETEND_CHAT: !Ref ChatNotices
          NODETEND_CHAT_TOPIC: !If [HasChat, !Ref ChatTopic, ""]
      Policies:
        - Statement:
            - Effect: Allow
              Action: dynamodb:Query
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem, dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: [groups, history/*, changes]}
            - Effect: Allow
              Action: sns:Publish
              Resource: !If [HasChat, [!Ref Topic, !Ref ChatTopic], !Ref Topic]
            - Effect: Allow
              Action: events:PutEvents
              Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/default
              Condition:
                ForAllValues:StringLike: {events:source: nodetend}

  StateMachine:
    Type: AWS::Serverless::StateMachine
    Properties:
      Name: !Ref AWS::StackName
      Type: STANDARD
      DefinitionUri: statemachine/nodegroup.asl.json
      DefinitionSubstitutions:
        Partition: !Ref AWS::Partition
        DispatchFunction: !GetAtt DispatchFunction.Arn
        PlanFunction: !GetAtt PlanFunction.Arn
        ScaleFunction: !GetAtt ScaleFunction.Arn
        UpdateFunction: !GetAtt UpdateFunction.Arn
        ShrinkFunction: !GetAtt ShrinkFunction.Arn
        DrainFunction: !GetAtt DrainFunction.Arn
        ReshapeFunction: !GetAtt ReshapeFunction.Arn
        ReportFunction: !GetAtt ReportFunction.Arn
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      Policies:
        - Statement:
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !GetAtt DispatchFunction.Arn
                - !GetAtt PlanFunction.Arn
                - !GetAtt ScaleFunction.Arn
                - !GetAtt UpdateFunction.Arn
                - !GetAtt ShrinkFunction.Arn
                - !GetAtt DrainFunction.Arn
                - !GetAtt ReshapeFunction.Arn
                - !GetAtt ReportFunction.Arn

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  Topic:
    Type: AWS::SNS::Topic

  # Amazon Q Developer shows only its own format, which would make mail unreadable.
  ChatTopic:
    Type: AWS::SNS::Topic
    Condition: HasChat

  EmailSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasEmail
    Properties:
      TopicArn: !Ref Topic
      Protocol: email
      Endpoint: !Ref NotificationEmail

  FailureQueue:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  # SAM writes no queue policy for a dead-letter queue that is given by ARN.
  FailureQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref FailureQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt FailureQueue.Arn
            Condition:
              ArnLike:
                aws:SourceArn: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:rule/*

  FailureQueueAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An event has failed to reach nodetend, or a function failed on it three times. The failure queue holds it.
      Namespace: AWS/SQS
      MetricName: NumberOfMessagesSent
      Dimensions:
        - {Name: QueueName, Value: !GetAtt FailureQueue.QueueName}
      Statistic: Sum
      # SQS reports up to 15 minutes late on a queue that has been idle, and a shorter period would be over by then.
      Period: 1800
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasChat, [!Ref Topic, !Ref ChatTopic], [!Ref Topic]]

  FailedExecutionsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A nodetend execution failed. Its Step Failed notice has the cause, and the next sweep takes the work up again.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions:
        - {Name: StateMachineArn, Value: !Ref StateMachine}
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasChat, [!Ref Topic, !Ref ChatTopic], [!Ref Topic]]

  HeartbeatAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: nodetend has missed three sweeps in a row, or has yet to make its first. Run nodetend doctor.
      Namespace: nodetend
      MetricName: SweepHeartbeat
      Dimensions:
        - {Name: Stack, Value: !Ref AWS::StackName}
      Statistic: Sum
      # Three minutes for each minute between sweeps is three sweeps.
      Period: 180
      EvaluationPeriods: !Ref SweepMinutes
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: !If [HasChat, [!Ref Topic, !Ref ChatTopic], [!Ref Topic]]
      OKActions: !If [HasChat, [!Ref Topic, !Ref ChatTopic], [!Ref Topic]]

  UnservedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Sweeps keep failing to read or start some groups. The log says which, and why.
      Namespace: nodetend
      MetricName: GroupsUnserved
      Dimensions:
        - {Name: Stack, Value: !Ref AWS::StackName}
      Statistic: Minimum
      # Each period must have a sweep in it. With fewer points than periods, the alarm would keep its state for ever.
      Period: !If [SweepsOften, 300, 1800]
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: !If [HasChat, [!Ref Topic, !Ref ChatTopic], [!Ref Topic]]

  UndeliveredAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: EventBridge or a topic has refused a notice. Work goes on, the log says why, and nodetend history has the notice.
      Namespace: nodetend
      MetricName: NoticesUndelivered
      Dimensions:
        - {Name: Stack, Value: !Ref AWS::StackName}
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasChat, [!Ref Topic, !Ref ChatTopic], [!Ref Topic]]

  # It has no name, since a dashboard's must be unique across an account's Regions.
  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Condition: HasDashboard
    Properties:
      DashboardBody: !Sub |
        {"start": "-P1D", "widgets": [
          {"type": "alarm", "width": 24, "height": 2, "properties": {"alarms": [
            "${HeartbeatAlarm.Arn}", "${UnservedAlarm.Arn}", "${FailedExecutionsAlarm.Arn}", "${FailureQueueAlarm.Arn}",
            "${UndeliveredAlarm.Arn}"]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Groups by state", "region": "${AWS::Region}", "period": 300, "stacked": true, "metrics": [
              [{"id": "all", "label": "${!PROP('Dim.State')}",
               "expression": "SEARCH('{nodetend,Stack,State} MetricName=\"Groups\" Stack=\"${AWS::StackName}\"', 'Maximum', 300)"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Groups that need a person", "region": "${AWS::Region}", "period": 300, "metrics": [
              ["nodetend", "GroupsNeedingPerson", "Stack", "${AWS::StackName}", {"stat": "Maximum"}],
              ["nodetend", "GroupsUnserved", "Stack", "${AWS::StackName}", {"stat": "Maximum"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Groups behind, and the oldest release in days", "region": "${AWS::Region}", "period": 300, "metrics": [
              ["nodetend", "GroupsBehind", "Stack", "${AWS::StackName}", {"stat": "Maximum"}],
              ["nodetend", "OldestReleaseDays", "Stack", "${AWS::StackName}", {"stat": "Maximum", "yAxis": "right"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "From an edit to its call", "region": "${AWS::Region}", "period": 300, "metrics": [
              ["nodetend", "EditLatency", "Stack", "${AWS::StackName}", {"stat": "p50"}],
              ["nodetend", "EditLatency", "Stack", "${AWS::StackName}", {"stat": "Maximum"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Updates", "region": "${AWS::Region}", "period": 300, "metrics": [
              ["nodetend", "UpdateDuration", "Stack", "${AWS::StackName}", {"stat": "Average"}],
              ["nodetend", "UpdateDuration", "Stack", "${AWS::StackName}", {"stat": "Maximum"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Updates by phase", "region": "${AWS::Region}", "period": 300, "metrics": [
              [{"id": "all", "label": "${!PROP('Dim.Phase')}",
               "expression": "SEARCH('{nodetend,Stack,Phase} MetricName=\"PhaseDuration\" Stack=\"${AWS::StackName}\"', 'Average', 300)"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Surplus node-minutes", "region": "${AWS::Region}", "period": 300, "metrics": [
              ["nodetend", "SurplusNodeMinutes", "Stack", "${AWS::StackName}", {"stat": "Sum"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Sweeps", "region": "${AWS::Region}", "period": 300, "metrics": [
              ["nodetend", "SweepDuration", "Stack", "${AWS::StackName}", {"stat": "Maximum"}],
              ["nodetend", "SweepHeartbeat", "Stack", "${AWS::StackName}", {"stat": "Sum", "yAxis": "right"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Groups that need a person, by cluster (needs ClusterMetrics)", "region": "${AWS::Region}", "period": 300, "metrics": [
              [{"id": "all", "label": "${!PROP('Dim.Cluster')}",
               "expression": "SEARCH('{nodetend,Stack,Cluster} MetricName=\"GroupsNeedingPerson\" Stack=\"${AWS::StackName}\"', 'Maximum', 300)"}]]}}
        ]}

Outputs:
  Release:
    Description: The release of nodetend, or the word checkout if the stack was built with sam build.
    Value: checkout
  Root:
    Description: The Parameter Store path that holds the settings.
    Value: !Ref Root
    Export: {Name: !Sub "${AWS::StackName}:Root"}
  TableName:
    Description: The table of leases, state and history. It outlives the stack.
    Value: !Ref Table
    Export: {Name: !Sub "${AWS::StackName}:TableName"}
  StateMachineArn:
    Description: The state machine. Each execution is one group's work.
    Value: !Ref StateMachine
  StateMachineRoleName:
    Description: The state machine's role. drain.yaml imports it, to let it invoke one further function.
    Value: !Ref StateMachineRole
    Export: {Name: !Sub "${AWS::StackName}:StateMachineRoleName"}
  TopicArn:
    Description: The topic for alarms and for notices that need a person.
    Value: !Ref Topic
  ChatTopicArn:
    Condition: HasChat
    Description: The topic to give to Amazon Q Developer in chat applications.
    Value: !Ref ChatTopic
  DashboardName:
    Condition: HasDashboard
    Description: The CloudWatch dashboard.
    Value: !Ref Dashboard
  FailureQueueUrl:
    Description: The queue of undelivered events and failed invocations.
    Value: !Ref FailureQueue
  DrainFunctionName:
    Description: The function through which the command line looks into clusters.
    Value: !Ref DrainFunction
  # A function's name has 64 characters, which a stack's name could use up. So the start of its id stands for the stack.
  DrainFunctionPrefix:
    Description: How the name of each further drain function begins. drain.yaml imports it.
    Value: !Sub
      - nodetend-drain-${Id}-
      - Id: !Select [0, !Split ["-", !Select [2, !Split [/, !Ref AWS::StackId]]]]
    Export: {Name: !Sub "${AWS::StackName}:DrainFunctionPrefix"}
  DrainRoleArn:
    Description: The role that needs an access entry in each cluster where drain is on.
    Value: !GetAtt DrainFunctionRole.Arn
  LogGroupName:
    Description: The log group of all the functions.
    Value: !Ref Logs
    Export: {Name: !Sub "${AWS::StackName}:LogGroupName"}
