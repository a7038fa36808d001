Feature: Records

  Background:
    Given I visit "/_/"
    And I log in as "admin@example.test" with password "${PASSWORD}"

  Scenario: The books are listed
    When I select "books" in the sidebar
    Then the table should contain "Volume 12"
    And I should see "Total: 12"

  Scenario: A record is created
    When I click on the reviews collection
    And I click the first "New record" button
    And I enter "Gripping ${RUN}" as the title
    And I click "Create"
    And I refresh the page
    Then "Gripping ${RUN}" is in the table
