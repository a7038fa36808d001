Feature: Forgotten passwords
  Scenario: The reset form
    Given I am on the PocketBase login page at "/_/"
    When I click on the "Forgotten password" link
    Then a form asking for my "Email" should be displayed
    And I should see a "Back to login" link
