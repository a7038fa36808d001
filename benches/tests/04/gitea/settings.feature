Feature: Profile
  Scenario: Changing the full name
    Given I am on the login page "/user/login"
    When I log in as "alice" with the password "${PASSWORD}"
    And I go to "/user/settings"
    And I change my Full Name to "Alice ${RUN}"
    And I click the "Update Profile" button
    Then I should see the success message "Your profile has been updated"
    And the Full Name field should have the value "Alice ${RUN}"
