Feature: Users
  Scenario: Passwords must match
    Given I open "/admin/auth/user/add/"
    And I sign in as "admin" with password "${PASSWORD}"
    When I fill in "Username" with "nobody${RUN}"
    And I fill in "Password" with "First-phrase-11"
    And I fill in "Password confirmation" with "Other-phrase-22"
    And I press "Save"
    Then I should see an error containing "two password fields didn"
    And I should still be on "/admin/auth/user/add/"
