Feature: Validation
  Scenario: A group needs a name
    Given I am logged into the admin as "admin" with password "${PASSWORD}"
    When I visit the add group page at "/admin/auth/group/add/"
    And I click "Save" without entering a name
    Then I should see the validation error "This field is required."
    And I should still be on the "Add group" page
