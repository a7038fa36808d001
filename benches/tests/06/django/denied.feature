Feature: Permissions
  Scenario: A viewer may not see groups
    Given I have logged in as "viewer" with password "${PASSWORD}"
    When I try to access "/admin/auth/group/"
    Then I should get a "403 Forbidden" error
