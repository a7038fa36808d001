Feature: Permissions
  Scenario: The viewer has no access to groups
    Given I sign in to "/admin/" with the username "viewer" and password "${PASSWORD}"
    Then the admin index should list "Users"
    And it should not list "Groups"
    When I navigate to "/admin/auth/group/"
    Then I should see a "403 Forbidden" page
