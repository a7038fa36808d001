Feature: Tutorial
  Scenario: Going to the previous topic
    Given I have opened the page "/tutorial/errors.html"
    Then the page's main heading should contain "Errors and Exceptions"
    When I click the "Input and Output" link under "Previous topic"
    Then the URL should change to "/tutorial/inputoutput.html"
    And I should see a section heading "Reading and Writing Files"
