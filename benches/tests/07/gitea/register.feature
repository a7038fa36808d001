Feature: Registration
  Scenario: The form is reachable
    Given I am on the home page
    When I click the "Register" link in the navigation bar
    Then I should be taken to the registration page at "/user/sign_up"
    And I should see input fields for "Username" and "Email Address"
    And the "Register Account" button should be enabled
