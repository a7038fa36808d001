Feature: Users
  Scenario: Passwords must match
    Given I am logged in to the admin site as "admin" with password "${PASSWORD}"
    And I am on "/admin/auth/user/add/"
    When I enter "pat${RUN}" as the username
    And I enter "First-pass-77" as the password
    And I enter "Other-pass-88" as the password confirmation
    And I save the form
    Then I should see a validation error "The two password fields didn’t match."
    And I should remain on the Add user page
