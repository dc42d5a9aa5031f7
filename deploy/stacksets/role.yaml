# The default role of a service-managed StackSet can't run the SAM transform, and a custom one can.
# https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/stacksets-custom-execution-role.html
# Replace 111122223333 with the management account, even if a delegated administrator deploys.
# CloudFormation names most resources after their stack, so this serves a StackSet whose name begins with nodetend.
AWSTemplateFormatVersion: "2010-09-09"
Description: The role with which a service-managed StackSet deploys nodetend.

Resources:
  Role:
    Type: AWS::IAM::Role
    Properties:
      # Each StackSet creates its own role, so a second one needs another name after stacksets-exec-custom-.
      RoleName: stacksets-exec-custom-nodetend
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRole
            Principal:
              AWS: arn:aws:iam::111122223333:role/aws-service-role/stacksets.cloudformation.amazonaws.com/AWSServiceRoleForCloudFormationStackSetsOrgAdmin
      Policies:
        - PolicyName: deploy
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              # StackSets requires this of every execution role.
              - Effect: Allow
                Action: cloudformation:*
                Resource: "*"
              # CloudFormation asks for more of a service's actions as it gains features, so the limit is on the resources.
              - Effect: Allow
                Action: [cloudwatch:*, dynamodb:*, events:*, lambda:*, logs:*, scheduler:*, sns:*, sqs:*, states:*]
                Resource:
                  - !Sub arn:${AWS::Partition}:cloudwatch:*:${AWS::AccountId}:alarm:StackSet-nodetend*
                  - !Sub arn:${AWS::Partition}:dynamodb:*:${AWS::AccountId}:table/StackSet-nodetend*
                  - !Sub arn:${AWS::Partition}:events:*:${AWS::AccountId}:rule/StackSet-nodetend*
                  - !Sub arn:${AWS::Partition}:lambda:*:${AWS::AccountId}:function:StackSet-nodetend*
                  - !Sub arn:${AWS::Partition}:logs:*:${AWS::AccountId}:log-group:StackSet-nodetend*
                  - !Sub arn:${AWS::Partition}:sns:*:${AWS::AccountId}:StackSet-nodetend*
                  - !Sub arn:${AWS::Partition}:sqs:*:${AWS::AccountId}:StackSet-nodetend*
                  - !Sub arn:${AWS::Partition}:states:*:${AWS::AccountId}:stateMachine:StackSet-nodetend*
              - Effect: Allow
                Action:
                  - iam:AttachRolePolicy
                  - iam:CreateRole
                  - iam:DeleteRole
                  - iam:DeleteRolePermissionsBoundary
                  - iam:DeleteRolePolicy
                  - iam:DetachRolePolicy
                  - iam:GetRole
                  - iam:GetRolePolicy
                  - iam:ListAttachedRolePolicies
                  - iam:ListRolePolicies
                  - iam:PassRole
                  - iam:PutRolePermissionsBoundary
                  - iam:PutRolePolicy
                  - iam:TagRole
                  - iam:UntagRole
                  - iam:UpdateAssumeRolePolicy
                  - iam:UpdateRole
                  - iam:UpdateRoleDescription
                Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/StackSet-nodetend*
              # The names of these are not known to begin with the stack's.
              - Effect: Allow
                Action: [cloudwatch:*, lambda:*, scheduler:*]
                Resource:
                  - !Sub arn:${AWS::Partition}:cloudwatch::${AWS::AccountId}:dashboard/*Dashboard*
                  - !Sub arn:${AWS::Partition}:lambda:*:${AWS::AccountId}:event-source-mapping:*
                  - !Sub arn:${AWS::Partition}:scheduler:*:${AWS::AccountId}:schedule/default/*
              - Effect: Allow
                Action: s3:GetObject*
                Resource: !Sub arn:${AWS::Partition}:s3:::*/functions/*.zip
              # AWS allows no narrower resource for these. Lambda checks the drain function's network as the caller.
              - Effect: Allow
                Action:
                  - cloudwatch:DescribeAlarms
                  - ec2:DescribeNetworkInterfaces
                  - ec2:DescribeSecurityGroups
                  - ec2:DescribeSubnets
                  - ec2:DescribeVpcs
                  - ec2:GetSecurityGroupsForVpc
                  - lambda:CreateEventSourceMapping
                  - logs:DescribeIndexPolicies
                  - logs:DescribeLogGroups
                  - logs:DescribeResourcePolicies
                  - sns:GetSubscriptionAttributes
                  - sns:SetSubscriptionAttributes
                  - sns:Unsubscribe
                  - states:ValidateStateMachineDefinition
                Resource: "*"

Outputs:
  StackSetExecutionRoleName:
    Value: !Ref Role
